// keeps: index out of bounds
function subject(values, n) {
  let total = 0;
  for (let i = 0; i < n; i++) total += values[i];
  return total;
}
subject(new Float64Array(8), process.argv.length);
