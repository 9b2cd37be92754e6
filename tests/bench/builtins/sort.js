const { family, on, list, numbers, words, records } = require("./lib/harness.js");

family({
  numbers: on(numbers, (all) => all.slice().sort((a, b) => a - b)[0]),
  "numbers-as-text": on(numbers, (all) => all.slice().sort()[0]),
  "already-sorted": on((size) => list(size, (i) => i), (all) => all.slice().sort((a, b) => a - b)[1]),
  strings: on(words, (all) => all.slice().sort()[0].length),
  records: on(records, (all) => all.toSorted((a, b) => a.score - b.score)[0].id),
  "records-by-name": on(records, (all) => all.toSorted((a, b) => (a.name < b.name ? -1 : a.name > b.name ? 1 : 0))[0].id),
  int32: on((size) => Int32Array.from(numbers(size)), (all) => all.slice().sort()[0]),
  float64: on((size) => Float64Array.from(numbers(size)), (all) => all.slice().sort()[0]),
});
