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
