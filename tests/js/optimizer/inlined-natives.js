// Natives that compiled code does in place: each is made hot on usual operands, and then gets odd ones.
function attempt(action, args) {
  try {
    return action(...args);
  } catch (error) {
    return error.code ? `${error.code} ${error.message}` : error.name;
  }
}
function check(name, action, usual, ...odd) {
  for (let i = 0; i < 1500; i++) action(...usual);
  console.log(name, ...[usual, ...odd].map((args) => attempt(action, args)));
}

const view = new DataView(new ArrayBuffer(16));
const shown = (bytes) => Array.from(new Uint8Array(bytes.buffer, bytes.byteOffset, 12)).join();
check("big-endian double", (at, x) => (view.setFloat64(at, x), [view.getFloat64(at), view.getUint16(at)]),
  [1, 1.5], [8, -0], [9, 1], [-1, 1]);
check("either order", (x, isLittle) => (view.setFloat32(0, x, isLittle), [view.getFloat32(0, isLittle), view.getFloat32(0)]),
  [0.1, false], [0.1, true], [1e40, false]);
check("any NaN", (bits) => (view.setInt32(0, bits), view.setInt32(4, 1), [view.getFloat64(0), view.getFloat32(0)]),
  [0x40000001], [-1], [-0x20000]);

const buffer = Buffer.alloc(12);
check("Buffer integers", (x, at) => [buffer.writeInt16BE(x, at), buffer.readInt16BE(at), buffer.readUint16LE(at)],
  [-2, 1], [32767, 10], [32768, 0], [-32769, 0], [1, 11], [1, -1], [1, 0.5], [1, "1"], [1.9, undefined], [NaN, -0]);
check("Buffer words", (x) => [buffer.writeUInt32BE(x), buffer.readUInt32BE(), buffer.readInt32LE(), buffer.readInt8()],
  [1], [2 ** 32 - 1], [2 ** 32], [-1]);
check("Buffer floats", (x, at) => (buffer.writeDoubleBE(x, at), buffer.writeFloatLE(buffer.readDoubleBE(at), 0), shown(buffer)),
  [0.1, 4], ["2", 4], [1, 5]);
check("Buffer widths", (x, size) => [buffer.writeIntLE(x, 1, size), buffer.readIntLE(1, size), buffer.readUIntBE(1, size)],
  [-3, 3], [-(2 ** 47), 6], [2 ** 47, 6], [128, 1], [1, 7], [1, 1.5], [1, "1"]);
check("Buffer BigInts", (x) => [buffer.writeBigInt64BE(x), buffer.readBigInt64BE(), buffer.readBigUInt64LE()],
  [-2n], [-(2n ** 63n)], [2n ** 63n]);
check("other receivers", (bytes) => buffer.readUInt16BE.call(bytes, 0), [buffer], [[1, 2]], [Buffer.alloc(1)]);

const parent = { inherited: 1 };
const child = Object.assign(Object.create(parent), { own: 1 });
const table = { own: 1, gone: 1, other: 1, last: 1 };
delete table.gone, delete table.other;
const hasKey = (object, key) => +Object.hasOwn(object, key) + "" + +(key in object) + +{}.hasOwnProperty.call(object, key);
for (const key of ["own", "inherited", "absent"]) {
  check(`has ${key}`, hasKey, [child, key], [table, key], [{ get own() { throw 1; } }, key], [[], "length"], [[1], "0"],
    [child, ["ow", "n"].join("")], [new Proxy({}, { has: () => true }), key], ["text", key], [child, Symbol.iterator]);
}
parent.absent = 1;
delete parent.inherited;
console.log(hasKey(child, "absent"), hasKey(child, "inherited"));

const edges = [0n, -1n, 2n ** 60n, -(2n ** 63n), 2n ** 64n - 1n, -(2n ** 130n) - 5n].map((x) => [x, 2n ** 61n + 3n]);
check("asUintN", (a, b) => BigInt.asUintN(64, (a ^ (b >> 3n)) * b - (a | 5n)), [3n, 4n], ...edges, [1, 2n]);
check("asIntN", (a, b) => [BigInt.asIntN(64, a * b + a), BigInt.asIntN(7, a), BigInt.asUintN(1, a - b)], [3n, 4n], ...edges);
check("mask", (a, mask) => (a * a - 77n) & mask, [3n, 0xffffffffffffffffn], ...edges, [2n, 2n ** 64n], [2n, -2n], [2n, 0n]);
check("large operands", (a, b) => Number((a * b + a) % 1009n), [3n, 4n], [1n << 5000000n, 3n]);

check("at", (list, at) => list.at(at), [[1, 2, 3], -1], [[1, 2, 3], -4], [[1, , 3], 1], [[], 0], ["abc", -3]);
check("at of text", (text, at) => text.at(at), ["abc", 1], ["aλc", -2], ["abc", 3]);
check("String", (x) => String(x), [2048], [99999999], [1e8], [-0], [Symbol("s")]);
check("booleans", (n, flag) => [n + flag, flag * -1, flag - flag], [1, true], [0.5, false], [1, "1"], ["a", true]);
check("missing elements", (object, at) => object[at], [{ length: 2 }, 1], [{ "-1": 5 }, -1], [{ 1: 6 }, 1], [{ 1e6: 7 }, 1e6],
  [Object.create({ 1: 8 }), 1]);

function lookUpAll(map, set, keys) {
  let sum = 0;
  for (const key of keys) sum += (map.get(key) ?? 0.5) + map.has(key) * 1000 + set.has(key) * 1e6;
  return sum;
}
const integers = Array.from({ length: 64 }, (_, i) => (i - 20) * 65536);
for (const keys of [integers, integers.map(() => ({}))]) {
  const map = new Map(keys.map((key, i) => [key, i]));
  const set = new Set(keys);
  keys.forEach((key, i) => i % 3 || (map.delete(key), set.delete(key)));
  const lookUp = Function(`return ${lookUpAll}`)();
  check("tables", keys === integers ? lookUpAll : lookUp, [map, set, keys.slice(0, 8)], [map, set, keys], [new Map(), new Set(), keys],
    [new Map([[0, 1]]), new Set([0]), [-0, 0.5 * 0]], [new Map([[2 ** 32, 1]]), set, [0, 2 ** 32]], [map, set, ["0", NaN]]);
}
