// keeps: SetElement
function subject(table, i, k) {
  for (let j = 0; j !== 4; j++) table[i][j] = table[k][j] | 0;
}
subject([[1, 2, 3, 4], [5, 6, 7, 8]], process.argv.length & 1, 1);
