// keeps: SetElement.1
function subject(table, i, k) {
  for (let j = 0; j !== 4; j++) table[i][j] = table[k][j] + 0.5;
}
subject([new Array(4).fill(0.5), new Array(4).fill(1.5)], process.argv.length & 1, 1);
