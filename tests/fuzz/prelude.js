// What generated programs work on. Each program gets the declarations that it names, and each
// declaration starts in the first column.
/* eslint no-unused-vars: off, no-sparse-arrays: off -- the generated part uses them */
const trace = [];
const log = trace.push.bind(trace);
const nameOf = (key, v) => typeof v === "number" ? (v ? `#${v}` : `#1/${1 / v}`)
  : v === trace || v === null || typeof v === "string" || typeof v === "boolean" ? v : typeof v;
const report = () => console.log(JSON.stringify(trace, nameOf));

class Base {
  constructor(x, y) { this.x = x; this.y = y; }
  m(v) { return this.x - v; }
  get g() { return this.y; }
  set g(v) { this.y = v; } }
class Derived extends Base {
  #secret = 1;
  constructor(x, y) { super(y, x); this.z = 0; }
  m(v) { return super.m(v) - this.#secret++ % 3; } }
function Old(x) { this.y = x; }
  Old.prototype.m = function (v) { return this.y * v; };
  Old.prototype.x = 4;
  Old.limit = 3;
function Older(x, y) { Old.call(this, x); this.z = y; }
  Older.prototype = Object.create(Old.prototype);

const ints = [1, 2, 3, 4, 5, 2147483647, 0];
const floats = [0.5, 1.5, -2.25, 3, 0.25, 8, 1e9];
const holey = [1, , 3, , 5];
const mixed = [1, "2", 0.5, null];
const bytes = new Uint8Array([1, 2, 255, 4, 5, 0, 9, 7, 3]);
const shorts = new Int16Array([-1, 2, 32767]);
const unsigned = new Uint32Array([1, 4294967295, 2147483648]);
const clamped = new Uint8ClampedArray(4);
const singles = new Float32Array(3);
const doubles = new Float64Array([0.5, -0, NaN, 4, 1, -3, 2.5]);
const buffer = new ArrayBuffer(24, { maxByteLength: 32 });
const words = new Int32Array(buffer);
const view = new DataView(buffer);
const map = new Map([[1, 2]]);
const set = new Set([1]);
const shared = new Base(1, 2);
const plain = { x: 5, y: 6.5, m(v) { return v; } };
const counter = ((count) => () => ++count & 1023)(0);
const swap = (from, to) => { const x = from.x; from.x = to.y; to.y = x; return x; };
const apply = (f, v) => f(v);
const sum = function () { return arguments[0] - (arguments[arguments.length - 1] | 0); };
const traps = { get: (target, key) => target[key], has: (target, key) => key in target,
  set: (target, key, value, receiver) => Reflect.set(target, key, value, receiver) };
const noTraps = {};
function* steps(from, by) { for (let i = 0; i < 3; i++) from -= (yield from) ?? by; }
function* items(list) {
  try { for (let i = 0; i < list.length && i < 8; i++) yield list[i] * 2; } finally { log("left"); } }
const countdown = (count) => ({ [Symbol.iterator]: () => ({ next: () => ({ value: count, done: count-- <= 0 }) }) });
class Cursor {
  constructor(list) { this.list = list; this.at = 0; }
  [Symbol.iterator]() { return this; }
  next() { return this.at < 4 ? { done: false, value: this.list[this.at++] - 1 } : { done: true }; }
  return() { log("closed"); return this; } }
let helper = (v) => v - 1;
let state = 0;
let scale = 3;
var late;
