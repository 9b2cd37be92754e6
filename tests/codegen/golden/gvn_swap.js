// removes gvn: AllocateArray
function subject(n) {
  let a = 0, b = 1;
  for (let i = 0; i < n; i++) [a, b] = [b, (a + b) % 1000];
  return a;
}
subject(process.argv.length);
