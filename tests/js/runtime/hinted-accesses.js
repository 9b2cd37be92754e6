// Baseline code suits each access to what it met first. Here each then meets everything else.
class Base {
  length() {}
  at() {}
}
function grown() {
  const object = {};
  for (const key of "abcdefgh") object[key] = key;
  object.length = 8;
  object.at = "late";
  return object;
}
const dictionary = { x: 1, length: 9, at: 1, y: 2, z: 3 };
delete dictionary.x;
delete dictionary.y;
const receivers = [
  { length: 1, at: 2 },
  grown(),
  new Base(),
  [1, 2, 3],
  "text",
  new Array(2 ** 32 - 1),
  dictionary,
  new Uint8Array(5),
  Symbol(),
  7n,
  1.5,
  Object.create(null),
  null,
];
const show = (value) => (typeof value === "function" ? "f" : String(value));

receivers.slice(0, -1).forEach((first, index) => {
  const read = new Function("x", `return [x.length, x.at, ${index}]`);
  const seen = new Set();
  for (let round = 0; round < 300; round++) {
    for (const receiver of round < 200 ? [first] : receivers) {
      try {
        seen.add(read(receiver).slice(0, 2).map(show).join(":"));
      } catch (error) {
        seen.add(error.name);
      }
    }
  }
  console.log([...seen].join(" "));
});

// A prototype changes under the code.
const method = (object) => object.at;
const isBase = (object) => object instanceof Base;
const instance = new Base();
for (const change of [
  () => (Base.prototype.at = 1),
  () => Object.defineProperty(Base.prototype, "at", { get: () => 2 }),
  () => delete Base.prototype.at,
  () => Object.setPrototypeOf(instance, { at: 3 }),
  () => Object.defineProperty(Base, Symbol.hasInstance, { value: () => true }),
]) {
  for (let round = 0; round < 100; round++) method(instance), isBase(instance);
  change();
  console.log(method(instance), isBase(instance));
}
