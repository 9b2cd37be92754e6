// keeps: Load.i32
function subject(row, other, n) {
  for (let j = 1; j < n; j++) {
    row[j] = row[j - 1] + j;
    other[j] = 0;
  }
}
subject(new Int32Array(9), new Int32Array(9), process.argv.length);
