// Map and Set keep their order, and their iterators their place, through every kind of change.
let seed = 7;
const random = (limit) => (seed = (seed * 16807) % 2147483647) % limit;
const objects = Array.from({ length: 40 }, () => ({}));
const makeKey = (n) => [n, n + 0.5, "k" + n, BigInt(n) << 70n, objects[n % 40]][n % 5];

const map = new Map();
const set = new Set();
let iterators = [];
let hash = 0;
for (let step = 0; step < 30000; step++) {
  const key = makeKey(random(400));
  const isShrinking = step % 6000 > 3000;
  if (random(10) < (isShrinking ? 9 : 2)) hash += map.delete(key) + set.delete(key);
  else map.set(key, step), set.add(key);
  if (random(5000) === 0) map.clear();
  if (random(50) === 0) iterators.push(map.values());
  if (random(4) === 0) iterators = iterators.filter((it) => (hash = (hash * 31 + (it.next().value ?? -1)) | 0, random(80)));
  hash = (hash * 31 + map.size + set.size + (map.get(makeKey(random(400))) ?? 0)) | 0;
}
console.log(hash, map.size, set.size, [...new Map(map).values()].join().length);

console.log(new Set([0, -0, NaN, 0 / 0, 1, 1.5 - 0.5, "ab", "a" + "b".repeat(1), 1n, BigInt(1)]));
const growing = new Set([1]);
growing.forEach((n) => n < 40 && growing.delete(n) && growing.add(n + 1));
console.log(growing);

const queue = new Map();
for (let i = 0; i < 60000; i++) {
  queue.set(i, i);
  if (queue.size > 20000) queue.delete(queue.keys().next().value);
  queue.delete(-1);
  queue.set(-1, 0);
}
console.log(queue.size, queue.keys().next().value);

const a = new Set([1, 2, 3]);
const b = new Set([4, 3]);
console.log(a.union(b), a.intersection(b), a.difference(b), a.symmetricDifference(b), a.isSupersetOf(b));
console.log(Map.groupBy([1, 2, 3], (n) => n % 2), Object.groupBy("abA", (c) => c.toLowerCase()));
// Groups of many names, of equal names that are not one value, and of a grouping within another.
{
  const names = [0, -0, NaN, 0.5, "ab", 1n, undefined, null, Math];
  const nameOf = (i) => (i % 3 ? i % 701 : i % 2 ? names[i % 13] : `a${"bc"[(i >> 1) % 2]}`);
  const all = Array.from({ length: 3000 }, (_, i) => i);
  const groups = Map.groupBy(all, (i) => (Map.groupBy([i + 1, i], nameOf), nameOf(i)));
  let sum = 0;
  for (const group of groups.values()) for (const i of group) sum = (sum * 31 + i) | 0;
  console.log(groups.size, sum, groups.get(0).length, groups.get("ab").length);
}
