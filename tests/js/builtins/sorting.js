// Sorts that need no call of their comparator, beside the same sorts through an opaque one.
let seed = 7;
const random = (limit) => (seed = (Math.imul(seed, 1664525) + 1013904223) | 0, (seed >>> 8) % limit);
const pick = (items) => items[random(items.length)];
const text = (letters) => Array.from({ length: random(12) }, () => pick(letters)).join("");
const keys = {
  integers: () => random(2000) - 1000,
  extremes: () => pick([2 ** 31 - 1, -(2 ** 31), 0, 1, -1]),
  skewed: () => 2 ** random(60) + random(3),
  doubles: () => pick([0, -0, Infinity, -Infinity, 5e-324, -5e-324, random(99) / 7, -random(99)]),
  narrow: () => "shared start " + text(["a", "b", "\0", "\xff"]),
  wide: () => text(["a", "\xff", "\u0100", "\ud83d", "\uffff"]),
  digits: () => `${random(200)}`,
};
const comparators = [
  [(key) => key, (a, b) => a - b],
  [(key) => key, function (a, b) { return b - a; }],
  [(key) => key, (a, b) => (a < b ? -1 : a > b ? 1 : 0)],
  [(key, id) => ({ key, id }), (a, b) => a.key - b.key],
  [(key, id) => ({ key, id }), (a, b) => (a.key > b.key ? -1 : 1)],
  [(key, id) => ({ key, id }), (a, b) => { if (a.key === b.key) return 0; return a.key <= b.key ? -5 : 5; }],
  [(key, id) => [id, { key }], (a, b) => b[1].key - a[1].key],
  [(key, id) => ({ key, id }), (a, b) => a.key - b.key || b.id - a.id],
];
const same = (a, b) => a.length === b.length && a.every((item, i) => Object.is(item, b[i]));
for (const [name, makeKey] of Object.entries(keys)) {
  const agreements = [];
  for (const size of [2, 24, 25, 150]) {
    const all = Array.from({ length: size }, makeKey);
    for (const [wrap, compare] of comparators) {
      const list = all.map(wrap);
      const expected = list.toSorted((...pair) => compare(...pair));
      agreements.push(same(list.toSorted(compare), expected) && same(list.sort(compare), expected));
    }
    const asText = (a, b) => (`${a}` < `${b}` ? -1 : +(`${a}` > `${b}`));
    agreements.push(same(all.toSorted(asText), all.sort()));
  }
  console.log(name, agreements.filter(Boolean).length, "of", agreements.length);
}

const byValue = (a, b) => a.value - b.value;
console.log([3, , undefined, 1, , 2].sort((a, b) => a - b), ["b", undefined, "a", 1].sort());
console.log([10n, 9n].sort((a, b) => (a < b ? -1 : 1)), ["10", 9, "8"].sort((a, b) => a - b));
console.log(["ccc", "a", "bb"].sort((a, b) => a.length - b.length), [2, 1].sort((a, b) => a - a));
console.log(Float64Array.of(2, -0, 0, -1).sort((a, b) => b - a), [3, 1, 2].sort((a, b) => a > b));
let reads = 0;
console.log([2, 1].map((n) => ({ get value() { return reads++, n; } })).sort(byValue)[0].value, reads > 1);
for (const attempt of [
  () => [{ value: 1 }, null].sort(byValue),
  () => Object.freeze([2, 1]).sort((a, b) => a - b),
  () => [2, 1].sort(class { constructor(a, b) { return a - b; } }),
  () => [{ a: 2 }, { a: 1 }].sort((x, y) => (x.a.b.c, x.a - y.a)),
]) {
  try { console.log(attempt()); } catch (error) { console.log(error.name); }
}
