// Fills each kind of table with keys that would all collide if its hash had no seed, and prints any
// that takes over twenty times as long as with ordinary keys.
const COUNT = 1 << 15;
const MULTIPLIER = 0x9e3779b97f4a7c15n;
const wrap = (bits) => BigInt.asUintN(64, bits);
const listOf = (make) => Array.from({ length: COUNT }, (_, i) => make(i));

let inverse = 1n;
for (let i = 0; i < 6; i++) inverse = wrap(inverse * (2n - MULTIPLIER * inverse));

// Multiples of a step whose product with the multiplier has next to nothing in the bits that pick a slot.
let step = 1 << 12;
const low = Number(MULTIPLIER % 2n ** 48n) / 2 ** 48;
for (let other = step; other < 1 << 16; other++)
  if ((other * low) % 1 < (step * low) % 1) step = other;

const double = new Float64Array(1);
const halves = new Uint32Array(double.buffer);
function doubleOf(high, low) {
  halves.set([low, high]);
  return double[0];
}

// A multiplication cannot spread the top bit of a word, so a flip there is undone by two in the next.
const textOf = (i, flipped) =>
  Array.from({ length: 15 }, (_, bit) => ((i >> bit) & 1 ? flipped : "aaaaaaaa")).join("");

// Ordinary keys, then chosen ones.
const keys = {
  integers: [listOf((i) => i * 70001), listOf((i) => i * step)],
  doubles: [listOf((i) => i + 0.5), listOf((i) => doubleOf(i << 16, (i + 2) << 16))],
  strings: [listOf((i) => textOf(i, "aaa\u8062aaaa")), listOf((i) => textOf(i, "aaa\u8061a\u8061a\u8061"))],
  BigInts: [listOf((i) => BigInt(i)), listOf((i) => wrap(BigInt(i) * inverse) % 2n ** 60n)],
};
const tables = {
  Map: (list) => list.reduce((map, key) => map.set(key, 1), new Map()).keys(),
  Set: (list) => new Set(list),
  object: (list) => Object.keys(Object.fromEntries(list.map((key) => [key, 1]))),
  array: (list) => Object.keys(list.reduce((array, key) => ((array[key] = 1), array), [])),
};

function cost(action) {
  const start = process.cpuUsage();
  action();
  const { user, system } = process.cpuUsage(start);
  return user + system;
}
function compare(name, ordinary, chosen) {
  if (cost(chosen) > 20 * Math.max(cost(ordinary), 2000)) console.log(`${name} is slow`);
}

for (const [kind, [ordinary, chosen]] of Object.entries(keys))
  for (const [name, fill] of Object.entries(tables))
    compare(`${name} of ${kind}`, () => fill(ordinary), () => fill(chosen));

const order = [...tables.Map(keys.strings[1])];
console.log(order.length, order.every((key, i) => key === keys.strings[1][i]));

const large = Object.fromEntries(listOf((i) => [`key${i}`, i]));
const churn = (names) => names.forEach((name) => ((large[name] = 1), delete large[name]));
const names = listOf((i) => `other${i}`);
const same = listOf(() => "same");
compare("a key that comes and goes", () => churn(names), () => churn(same));
