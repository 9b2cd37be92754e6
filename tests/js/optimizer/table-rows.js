// A loop keeps the row of a table across its stores, until one of them replaces that row.
function relax(table, i, k, n) {
  for (let j = 0; j < n; j++) table[i][j] = table[k][j] + j;
}
function paint(table, i, k, n) {
  let seen = "";
  for (let j = 0; j < n; j++) {
    seen += table[k][1];
    table[i][j] = "ab"[j & 1];
  }
  return seen;
}
const make = (valueAt) => Array.from({ length: 8 }, (_, i) => Array.from({ length: 8 }, (_, j) => valueAt(i + j)));
const describe = (table) => table.map((row) => (row === table ? "self" : String(row))).join("|");

for (const [run, valueAt] of [[relax, (n) => n], [paint, String]]) {
  for (let round = 0; round < 3000; round++) run(make(valueAt), round & 7, (round >> 3) & 7, 8);
  for (const [i, k] of [[7, 3], [7, 0], [2, 5]]) {
    const table = make(valueAt);
    table[i] = table;
    let outcome;
    try {
      outcome = run(table, i, k, 7);
    } catch (error) {
      outcome = error.name;
    }
    console.log(run.name, outcome, describe(table));
  }
}
