// removes carry: Load.i32
// keeps: SetTypedElement
function subject(row, n) {
  for (let j = 0; j < n; j++) row[j] = j === 0 ? 1 : row[j - 1] + j;
}
subject(new Int32Array(9), process.argv.length);
