// The JIT holds variables, static properties and typed arrays in place, until they change.
function repeat(f) {
  let result;
  for (let i = 0; i < 3000; i++) result = f(i);
  return result;
}

function early() { return late; }
console.log(repeat(early));
var late = 7;
console.log(repeat(early));

function makeScaler(factor) { return (x) => x * factor; }
console.log(repeat(makeScaler(2)), repeat(makeScaler(3)));

let step = (x) => x + 1;
const callStep = (x) => step(x);
console.log(repeat(callStep));
step = (x) => x - 1;
console.log(repeat(callStep));

function Settings() {}
Settings.limit = 5;
Settings.prototype.colour = "red";
const settings = new Settings();
const readSettings = () => Settings.limit + settings.colour + Settings.prototype.colour;
console.log(repeat(readSettings));
Settings.limit = 6;
console.log(repeat(readSettings));
Settings.prototype.colour = "blue";
console.log(repeat(readSettings));
console.log(repeat((i) => { Settings.prototype.colour = i; return readSettings(); }));
Object.defineProperty(Settings, "limit", { get: () => "got" });
console.log(repeat(readSettings));

const buffer = new ArrayBuffer(16, { maxByteLength: 64 });
const words = new Int32Array(buffer);
const touch = (i) => { words[5] = i; return `${words[5]} ${words.length}`; };
console.log(repeat(touch));
buffer.resize(32);
console.log(repeat(touch));
console.log(repeat((i) => { if (i === 2990) buffer.transfer(); return touch(i); }));

const bytes = new Uint8Array(2);
const total = (list) => { let sum = 0; try { for (const byte of list) sum += byte + 1; } catch (error) { return error.name; } return sum; };
console.log(repeat(() => total(bytes) + total(new Uint8Array(0))));
bytes.buffer.transfer();
console.log(total(bytes));

function Animal() {}
function Dog() {}
Dog.prototype = Object.create(Animal.prototype);
const dog = new Dog();
const kinds = () => `${dog instanceof Dog} ${dog instanceof Animal} ${5 instanceof Animal}`;
console.log(repeat(kinds));
Dog.prototype = {};
console.log(repeat(kinds));
Object.setPrototypeOf(Animal, { [Symbol.hasInstance]: (value) => value === 5 });
console.log(repeat(kinds));
Object.setPrototypeOf(dog, new Proxy({}, { getPrototypeOf: () => Dog.prototype }));
console.log(repeat(kinds));

const isInstance = (value, type) => value instanceof type;
const types = [class {}, class {}, class {}];
const count = (i) => types.filter((type) => isInstance(new types[i % 3](), type)).length;
console.log(repeat(count));
for (const type of types) Object.defineProperty(type, Symbol.hasInstance, { value: () => true });
console.log(repeat(count), isInstance(dog, Dog.bind(null)));

class Top {}
class Middle extends Top {}
class Bottom extends Middle {}
const ancestry = () => [Top, Middle, Map].map((type) => isInstance(new Bottom(), type)).join();
console.log(repeat(ancestry));
Object.setPrototypeOf(Middle.prototype, Map.prototype);
console.log(repeat(ancestry));
console.log(isInstance(Object.create(null), Top), isInstance(new Proxy(new Top(), {}), Top));

const masks = [1, 2, 4, 8];
const combine = (i) => masks[i < 2995 ? i & 3 : i] | 16;
console.log(repeat(combine));

// Each store is within twice the capacity, which must not keep the array dense.
const powers = [];
const put = (list, index) => { list[index] = index; return list.length; };
console.log(repeat((i) => put([], i % 3)));
for (let index = 1; index < 2 ** 32; index *= 2) put(powers, index - 1);
console.log(powers.length, Object.keys(powers).length);
