// keeps: TryToPack
function subject(values, n) {
  let total = 0;
  for (let i = 0; i < n; i++) total += values[i];
  return total;
}
subject(new Array(8).fill(1), process.argv.length);
