// Values that compiled code keeps in fewer bits, or takes to be what they usually are.
const bytes = Uint8Array.from({ length: 64 }, (_, i) => i + 1);
const list = Array.from(bytes);
const read = (a, b, c) => [bytes[(a + b + c) | 0], list[(a - b) >> 1], (a + b + c) | 0, a < b];
for (let i = 0; i < 5000; i++) read(20 + (i & 7), 4, 1);
for (const operands of [[-9, 4, 1], [2 ** 31 - 1, 2 ** 31 - 1, 5], [-(2 ** 31), -(2 ** 31), 7], [-(2 ** 31), 3, 0]])
  console.log(read(...operands));

const times = (a, b) => 1 / (a * b);
for (let i = 0; i < 5000; i++) times(i & 7, 3);
console.log(times(0, -3), times(-3, 0), times(0, 0), times(-0, -3), times(-0, -0), times(-2, -4));

const pad = (a, b, c) => `${a + 1} ${b} ${c * 2}`;
for (let i = 0; i < 5000; i++) pad(i, 1, 2);
console.log(pad(), pad(1), pad(1, 2), pad(0.5, 2, "3", 4));

const describe = (node) => `${node ? "set" : "unset"} ${node == null}`;
for (let i = 0; i < 5000; i++) describe(i & 1 ? null : { i });
console.log([undefined, "", "x", 0, 0n, false, NaN, Symbol.iterator].map(describe).join());

const Mode = { Fast: 1, Inner: { make: () => "first" } };
const pick = (mode) => (mode === Mode.Fast ? Mode.Inner.make() : "other");
for (let i = 0; i < 5000; i++) pick(i & 1);
Mode.Inner.make = () => "second";
console.log(pick(1));
Mode.Fast = 0;
console.log(pick(1), pick(0));
Object.defineProperty(Mode, "Fast", { get: () => 7 });
console.log(pick(0), pick(7));

class Base {}
class Middle extends Base {}
class Leaf extends Middle {}
const isBase = (value) => value instanceof Base;
const samples = [new Leaf(), {}, Object.create(null), 1];
for (let i = 0; i < 5000; i++) isBase(samples[i & 3]);
const pretender = new Proxy({}, { getPrototypeOf: () => Leaf.prototype });
console.log(samples.map(isBase), isBase(pretender), isBase(Object.create(pretender)));
Object.setPrototypeOf(Middle.prototype, Object.prototype);
console.log(samples.map(isBase), isBase(pretender));
