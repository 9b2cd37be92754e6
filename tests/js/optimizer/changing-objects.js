// A read that meets many shapes keeps a table of them, which follows changes to prototypes.
class Base {}
Base.prototype.value = "base";
const objects = [];
for (let i = 0; i < 120; i++) {
  const object = i % 3 === 0 ? new (class extends Base {})() : {};
  for (let k = 0; k < i % 7; k++) object[`key${i}_${k}`] = k;
  if (i % 3 === 1) object.value = i;
  objects.push(object);
}
function tally() {
  const counts = { string: 0, number: 0, undefined: 0, boolean: 0 };
  for (const object of objects) counts[typeof object.value]++;
  return Object.values(counts).join();
}
function warmTally() {
  for (let i = 0; i < 150; i++) tally();
  return tally();
}
console.log(warmTally());
Base.prototype.value = 1;
console.log(tally(), warmTally());
Object.prototype.value = true;
console.log(tally(), warmTally());
Object.getPrototypeOf(objects[0]).value = "nearer";
delete Base.prototype.value;
console.log(tally(), warmTally());
delete Object.prototype.value;
delete objects[1].value;
Object.setPrototypeOf(Base.prototype, { get value() { return "got"; } });
objects.push("text", 5, [], new Proxy({}, { get: () => true }));
console.log(tally(), warmTally());

// A for-in loop over an array reads its elements by position.
function entriesOf(array, during) {
  let text = "";
  for (const key in array) text += `${typeof key}${key}=${array[key]}${during(array)} `;
  return text;
}
for (let i = 0; i < 3000; i++) entriesOf([1, 2, 3], () => "");
for (const during of [
  (array) => array.pop(),
  (array) => array.push(0),
  (array) => delete array[1],
  (array) => Object.freeze(array).length,
  (array) => Object.defineProperty(array, 2, { get: () => "got" }).length,
])
  console.log(entriesOf([1, 2, 3], during));
for (const array of [[1, , 3], Object.assign([1], { name: 2 }), [], { a: 1 }, "ab", null])
  console.log(entriesOf(array, () => ""));
console.log(entriesOf(new Array(9000).fill(1), () => "").length);

// A literal key's presence, and a field that a loop updates, hold only while nothing changes them.
const scoped = new Function("scope", "during", `let seen = "", name = "outer";
  with (scope) for (let i = 0; i < 4; i++) { seen += name; if (i === 1) scope.flag = during; if (during) during(scope, i); }
  return seen;`);
function countNamed(object, other) {
  object.count = 0;
  for (let i = 0; i < 6; i++) {
    object.count += "name" in object ? 10 : 1;
    other.count += 100;
    if (i === other.at) other.name = 1;
  }
  return object.count;
}
const counter = (at) => ({ count: 0, at });
for (let i = 0; i < 3000; i++) {
  scoped({ name: "own" }, null);
  countNamed(counter(9), counter(2));
}
const aliased = counter(2);
console.log(countNamed(aliased, aliased), countNamed(Object.create({ name: 0 }), counter(9)));
console.log(scoped({}, null), scoped({ name: "own", [Symbol.unscopables]: { name: true } }, null));
console.log(scoped({ name: "own" }, (scope, i) => i === 1 && delete scope.name), scoped(new Proxy({ name: "p" }, {}), null));

function fillFromEnd(length, last) {
  const array = [];
  for (let i = length - 1; i >= last; i--) array[i] = i;
  return `${array.length} ${Object.keys(array).length} ${array[last]} ${last - 1 in array}`;
}
for (let i = 0; i < 20; i++) fillFromEnd(3000, 0);
console.log(fillFromEnd(3000, 0), fillFromEnd(5000, 4900), fillFromEnd(3e6, 3e6 - 50));
