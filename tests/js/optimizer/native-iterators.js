// Loops over maps, sets and array entries are stepped in place, whatever happens meanwhile.
function walkMap(map, during) {
  let text = "";
  for (const [key, value] of map) text += `${key}=${value}${during(map, key)},`;
  for (const key of map.keys()) text += key;
  for (const value of map.values()) text += value;
  return text;
}
function walkSet(set, during) {
  let text = "";
  for (const item of set) text += item + during(set, item);
  for (const [a, b] of set.entries()) text += a + b;
  return text;
}
function walkArray(array, during) {
  let text = "";
  for (const [index, value] of array.entries()) text += `${index}:${value}${during(array, index)},`;
  for (const index of array.keys()) text += index;
  return text;
}
function stopEarly(map) {
  const iterator = map.entries();
  const entries = [];
  for (const entry of iterator) if (entries.push(entry) === 2) break;
  for (const entry of iterator) entries.push(entry);
  for (const entry of iterator) entries.push(entry);
  return entries.join(";") + iterator.next().done;
}
function keysOf(object, during) {
  let text = "";
  for (const key in object) text += key + object[key] + during(object, key);
  return text;
}
const affixes = (text) => [text.startsWith("ab"), text.endsWith("bc"), text.startsWith("a"), text.endsWith("é")].join();

const nothing = () => "";
const newMap = () => new Map([[1, "a"], [2, "b"], [3, "c"]]);
const all = () => [
  walkMap(newMap(), nothing),
  walkSet(new Set("abc"), nothing),
  walkArray([4, 5, 6], nothing),
  stopEarly(newMap()),
  keysOf({ a: 1, b: 2, c: 3 }, nothing),
  affixes("abc"),
];
for (let i = 0; i < 3000; i++) all();
console.log(all());

console.log(walkMap(new Map(), nothing), walkMap(newMap(), (map, key) => map.delete(key + 1)));
console.log(walkMap(newMap(), (map, key) => (key < 30 ? map.set(key + 3, "n").size : map.clear())));
console.log(walkSet(new Set("abc"), (set, item) => (item === "a" ? set.delete("b") && set.add("z").size : "")));
console.log(walkArray([1, , 2.5], nothing), walkArray([1, 2, 3], (array) => array.pop()));
console.log(walkArray([1], (array, index) => index < 20 && array.push("x")));
console.log(walkArray([1, 2, 3], (array, index) => (index === 0 ? (Object.freeze(array), "") : "")));
console.log(keysOf({ a: 1, b: 2, c: 3 }, (object) => delete object.b), keysOf(null, nothing), keysOf([7, 8], nothing));
console.log(["", "a", "bc", "abλbc", "a".repeat(30) + "é"].map(affixes));
Array.prototype[1] = "inherited";
console.log(walkArray([1, , 3], nothing));
delete Array.prototype[1];

const prototype = Object.getPrototypeOf(newMap().entries());
const { next } = prototype;
prototype.next = function () {
  next.call(this);
  return next.call(this);
};
console.log(all());
