// Checks that are taken out of a loop's branches must not change what rare paths do.
function attempt(f) {
  try {
    return f();
  } catch (error) {
    return error.name;
  }
}

function sumWhere(flags, values) {
  let sum = 0;
  for (let i = 0; i < flags.length; i++) if (flags[i]) sum += values[i];
  return sum;
}
const flags = Array.from({ length: 40 }, (_, i) => i % 3 === 1);
const values = flags.map((_, i) => i);
for (let i = 0; i < 3000; i++) sumWhere(flags, values);
console.log(sumWhere([false, false, false], null), sumWhere([false, true], "ab"));
console.log(attempt(() => sumWhere([false, true], null)));

function countFrom(start, step) {
  let count = start;
  for (let i = 0; i < flags.length; i++) if (flags[i]) count += step;
  return count;
}
for (let i = 0; i < 3000; i++) countFrom(2 ** 40 + i, 1);
for (const start of [2 ** 52 - 5, 2 ** 53 - 5, 5 - 2 ** 53]) console.log(countFrom(start, 1), countFrom(start, -1));

function fill(list, end) {
  for (let i = 0; i < end; i++) list[i] = i;
  return list.length;
}
for (let i = 0; i < 3000; i++) fill(new Array(20), 20);
const grown = new Array(3);
console.log(fill(grown, 6), grown.join());
