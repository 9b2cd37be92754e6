// keeps: GetElement
function subject(table, n) {
  let misses = 0;
  for (let i = 0; i < n; i++) if (table[i] === undefined) misses++;
  return misses;
}
subject([1, 2], process.argv.length);
