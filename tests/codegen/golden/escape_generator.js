// removes escape: Allocate
function* range(end) {
  for (let i = 0; i < end; i++) yield i;
}
function subject(n) {
  let total = 0;
  for (const i of range(n)) total ^= i;
  return total;
}
subject(process.argv.length);
