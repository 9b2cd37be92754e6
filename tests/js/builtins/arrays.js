// The direct paths of the array methods agree with the generic ones, for every kind of element.
let seed = 3;
const random = (limit) => (seed = (seed * 16807) % 2147483647) % limit;
const makers = [() => random(9), () => random(9) / 2, () => [random(3), "s", undefined, NaN, -0, null][random(6)]];
const methods = Array.prototype;
const show = (list) => (typeof list === "object" && list !== null
  ? Array.from({ length: list.length }, (_, i) => (i in list ? show(list[i]) : "hole")).join()
  : Object.is(list, -0) ? "-0" : String(list));

let mismatches = 0;
let hash = 0;
for (let round = 0; round < 150; round++) {
  const array = Array.from({ length: random(20) }, makers[round % 3]);
  if (round % 2) delete array[random(10)];
  const generic = { ...array, length: array.length };
  for (let step = 0; step < 25; step++) {
    const item = makers[random(8) ? round % 3 : 2];
    const index = () => random(24) - 8;
    const calls = [["push", item(), item()], ["pop"], ["shift"], ["unshift", item()], ["reverse"],
      ["splice", index(), random(4)], ["splice", index(), random(3), item(), item()], ["slice", index(), index()],
      ["fill", item(), index(), index()], ["copyWithin", index(), index()], ["indexOf", item(), index()],
      ["lastIndexOf", item()], ["includes", item()], ["join", "-"], ["sort"], ["toReversed"],
      ["toSpliced", index(), 1, item()], ["at", index()], ["flat"]];
    const [name, ...args] = calls[random(calls.length)];
    const result = show(methods[name].apply(array, args)) + show(array);
    if (result !== show(methods[name].apply(generic, args)) + show(generic)) mismatches++;
    for (const c of result) hash = (hash * 31 + c.charCodeAt(0)) | 0;
  }
}
console.log(mismatches, hash);

console.log([1].concat([2.5], "a", [, 3], [[4]], { length: 1 }), ["é", "\u0100", "z", "ÿa", "ÿ", 10, 9].sort());
const cyclic = [1];
cyclic.push(cyclic, 2);
console.log(cyclic.join("+"), ["a", "\u2603"].join(""), [1234.5, null, 2].toLocaleString());

for (const Type of [Int8Array, Uint16Array, Int32Array, Float16Array, Float32Array, Float64Array]) {
  for (const length of [9, 700]) {
    const typed = Type.from({ length }, () => [NaN, -0, 0, -Infinity][random(30)] ?? (random(2001) - 1000) / 8);
    const expected = [...typed].sort((a, b) => (a !== a) - (b !== b) || a - b || 1 / a - 1 / b || 0);
    console.log(Type.name, typed.sort().every((value, i) => Object.is(value, expected[i])), typed.indexOf(0));
  }
}

// A deque, whose ends come and go and whose elements change kind.
const deque = [];
let checksum = 0;
for (let step = 0; step < 60000; step++) {
  const item = step < 20000 ? step : step < 40000 ? step + 0.5 : { valueOf: () => step };
  const choice = random(10);
  if (choice < 4) deque.unshift(item);
  else if (choice < 6) deque.push(item);
  else checksum = (checksum * 31 + ((choice < 9 ? deque.shift() : deque.splice(1, 1)[0]) ?? 0)) % 1000003;
}
console.log(deque.length, checksum, deque.reduce((sum, item) => (sum * 31 + item) % 1000003));
