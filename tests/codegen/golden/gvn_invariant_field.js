// removes gvn: Allocate
function subject(n) {
  const counter = { step: 3, total: 0 };
  const add = () => { counter.total = (counter.total + counter.step) | 0; };
  for (let i = 0; i < n; i++) add();
  return counter.total;
}
subject(process.argv.length);
