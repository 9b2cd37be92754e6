// The builtins word their errors as V8 does.
const detached = new Uint8Array(8);
detached.buffer.transfer();
const cases = [
  () => Map(), () => new Map([1]), () => Map.prototype.get.call({}), () => new Set().union(1),
  () => new Set().union({}), () => new WeakMap().set(1, 1), () => new WeakSet().add(1), () => new WeakRef(1),
  () => new Map().forEach(1), () => new Map().keys().next.call({}),
  () => [].sort(1), () => [].with(3, 1), () => [].reduce((a) => a), () => [].map(),
  () => new Array(-1), () => Array.prototype.indexOf.call(null), () => Object.freeze([1]).push(2),
  () => Object.freeze([1]).pop(), () => Object.freeze([1]).shift(), () => Array.from(undefined),
  () => Object.keys(null), () => Object.create(1), () => Object.defineProperty(1), () => Object.assign(null),
  () => Object.defineProperty({}, "a", 1), () => Object.fromEntries([1]),
  () => Object.setPrototypeOf(Object.freeze({}), {}), () => { const a = {}; a.__proto__ = a; },
  () => Function.prototype.apply.call(1), () => Function.prototype.bind.call(1), () => Math.max.apply(null, 1),
  () => Reflect.get(1), () => Reflect.construct(() => {}, []), () => Reflect.ownKeys(1),
  () => "".repeat(-1), () => "".normalize("x"), () => "".startsWith(/a/), () => "".replaceAll(/a/),
  () => "".trim.call(null), () => String.fromCodePoint(-1), () => "a".padEnd(2 ** 40), () => decodeURI("%"),
  () => new Symbol(), () => Symbol.keyFor(1), () => new Date(NaN).toISOString(), () => Date.prototype.getTime.call({}),
  () => JSON.stringify(1n), () => new Promise(1), () => Promise.prototype.then.call({}), () => Promise(),
  () => new ArrayBuffer(-1), () => new Uint8Array(-1), () => Uint8Array(1), () => detached.fill(0),
  () => new Int32Array(new ArrayBuffer(3)), () => new Int32Array(new ArrayBuffer(4), 1),
  () => new Int32Array(new ArrayBuffer(4), 0, 5), () => new Int8Array(1).set([1, 2]),
  () => new BigInt64Array(new Int8Array(1)), () => new DataView(1), () => new DataView(new ArrayBuffer(1)).getInt32(0),
  () => Atomics.add(new Float32Array(1), 0, 1), () => Atomics.load(new Int8Array(1), 1),
  () => [].values().take(-1), () => new Iterator(),
];
for (const run of cases) {
  try { run(); console.log("no error:", String(run)); } catch (error) { console.log(String(error)); }
}
