// removes escape: Allocate
function subject(n) {
  const range = { low: 0, high: 0 };
  for (let i = 0; i < n; i++) {
    if (i & 1) range.high = i;
    else range.low = i;
  }
  return range.high - range.low;
}
subject(process.argv.length);
