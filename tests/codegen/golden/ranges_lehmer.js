// removes ranges: CheckedMul
// keeps: UnsignedRem
function subject(n) {
  let seed = 1;
  for (let i = 0; i < n; i++) seed = (seed * 16807) % 2147483647;
  return seed;
}
subject(process.argv.length);
