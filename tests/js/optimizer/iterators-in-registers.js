// Iterators of arrays, maps and sets that compiled code makes in place, and what can still see them.
function repeat(name, work) {
  const seen = new Set();
  for (let round = 0; round < 3000; round++) seen.add(String(work(round)));
  console.log(name, [...seen].join(" | "));
}
const mapOf = (size) => new Map(Array.from({ length: size }, (_, i) => [i, `v${i}`]));

repeat("oldest", () => {
  const cache = new Map();
  let evicted = "";
  for (let i = 0; i < 40; i++) {
    cache.set(i % 23, i);
    if (cache.size <= 3) continue;
    const key = cache.keys().next().value;
    evicted += key % 10;
    cache.delete(key);
  }
  return evicted;
});
repeat("past the end", (round) => {
  const set = new Set(round % 2 ? [] : ["a"]);
  const values = set.values();
  const first = values.next();
  const second = values.next();
  set.add("late");
  return JSON.stringify([first, second, values.next()]);
});
repeat("made while empty", () => {
  const map = new Map();
  const entries = map.entries();
  for (let i = 0; i < 20; i++) map.set(i, -i);
  map.delete(0);
  return entries.next().value;
});
repeat("changed meanwhile", (round) => {
  const map = mapOf(6);
  let text = "";
  for (const [key, value] of map) {
    text += value;
    if (key === 1) for (let i = 10; i < 40; i++) map.set(i, "x");
    if (key === 2) for (let i = 3; i < 38; i++) map.delete(i);
    if (key === 38 && round % 2) map.clear();
  }
  return text;
});
repeat("patterns", (round) => {
  const [a, b = "none", ...rest] = new Set([1, 2, 3, 4].slice(round % 4));
  const [[index, element], missing] = ["only"].entries();
  return [a, b, rest.length, index, element, missing];
});
repeat("left and resumed", () => {
  const keys = [5, , 7, 8].entries();
  let text = "";
  for (const [i, x] of keys) if (((text += `${i}:${x} `), i === 1)) break;
  for (const [i] of keys) text += i;
  return text + keys.next().done;
});
repeat("exit inside", (round) => {
  let sum = 0;
  for (const [i, x] of [1, 2, round === 2999 ? "3" : 3, 4].entries()) sum += i + x;
  for (const x of new Set([1, round === 2998 ? 0.5 : 2, 3])) sum += x;
  return sum;
});
repeat("own methods", (round) => {
  const values = mapOf(3).values();
  let text = "";
  for (const value of values) {
    if (round === 2999) values.return = () => ((text += " closed"), {});
    text += value;
    break;
  }
  const set = new Set([1]);
  if (round === 2998) set[Symbol.iterator] = () => ["own"].values();
  for (const value of set) text += value;
  return text;
});
class Reversed extends Set {
  [Symbol.iterator]() {
    return [...this.values()].reverse().values();
  }
}
repeat("subclass", (round) => {
  let text = "";
  for (const value of round === 2999 ? new Reversed([1, 2]) : new Set([1, 2])) text += value;
  return text;
});
repeat("sets", (round) => {
  const set = new Set();
  for (let i = 0; i < 50; i++) set.add(i * 7);
  set.delete(14);
  const copy = new Set(set);
  if (round % 2) set.clear();
  set.add(1);
  let count = 0;
  for (let i = 0; i < 400; i++) count += set.has(i) + 100 * copy.has(i);
  return count;
});

const mapIterator = Object.getPrototypeOf(new Map().keys());
repeat("replaced next", (round) => {
  if (round === 2999) mapIterator.next = () => ({ value: "patched" });
  return mapOf(1).keys().next().value;
});
repeat("replaced @@iterator", (round) => {
  if (round === 2999) Iterator.prototype[Symbol.iterator] = () => [9].values();
  let text = "";
  for (const key of ["a", "b"].keys()) text += key;
  return text;
});
