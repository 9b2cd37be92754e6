// Short loops are unrolled, and the elements of ordinary objects are read in place.
function sum() {
  let total = 0;
  for (let i = 0; i < arguments.length; i++) total += arguments[i];
  return total;
}
function dot(a, b, count) {
  let total = 0;
  for (let i = 0; i < 3; i++) {
    if (i === count) break;
    total += a[i] * b[i];
  }
  return total;
}
function read(object, index) {
  return `${index in object}${object[index]}`;
}
function shadowed(code) {
  eval(code);
  let total = 0;
  for (let i = 0; i < 4; i++) total += Math.abs(-i);
  return total;
}
const like = { 0: "a", 1: "b", 3: "d", length: 4 };
const all = (i) => [sum(1, 2, i), sum(), sum(1, 2, 3, 4, 5, 6, 7), dot([1, 2, 3], [4, 5, 6], 9), read(like, i & 1), shadowed("")];
for (let i = 0; i < 3000; i++) all(i);
console.log(all(1), sum("a", 1, 2), sum(1.5, 2, {}), dot([1, 2], [3, 4, 5], 9), dot([1, 2, 3], [4, 5, 6], 1));
console.log([2, 3, 4, -1].map((index) => read(like, index)), read({}, 0), read({ __proto__: like }, 1));
console.log(read(Object.freeze({ 0: "frozen" }), 0), read({ get 0() { return "got"; } }, 0), read({ 1e6: "far" }, 1e6));
console.log(shadowed("var Math = { abs: () => 10 }"), shadowed("var other"), shadowed(""));

function members(object, other = object, during = () => {}) {
  let text = "";
  let previous = "a";
  for (const key in object) {
    during(object, key);
    text += `${other[key]}${object[previous]}`;
    previous = key;
  }
  return text;
}
const wide = { a: 1 };
for (const key of "bcdefgh") wide[key] = key;
for (let i = 0; i < 3000; i++) members({ a: i, b: 2 }, undefined, i & 1 ? undefined : (object) => (object.b = i));
console.log(members(wide), members({ a: 1, b: 2 }, { b: 3, a: 4 }), members({ a: 1, b: 2, c: 3 }, undefined, (object) => delete object.a));
console.log(members(Object.defineProperty({ z: 0, a: 1 }, "z", { enumerable: false })), members({ 0: "x", a: 1 }), members("hi"));
