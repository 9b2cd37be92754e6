// What every generated program starts with: the state that it works on, and its output.
/* eslint no-unused-vars: off -- the generated part uses them */
let hash = 0;
function mixIn(text) {
  for (let i = 0; i < text.length; i++) hash = (hash * 31 + text["charCodeAt"](i)) % 1000000007;
}
const nameOf = (value) =>
  typeof value === "object" || typeof value === "function"
    ? (value === null ? "null" : typeof value)
    : typeof value + (value === 0 && 1 / value < 0 ? "-0" : String(value));
const log = (value) => mixIn(nameOf(value));
// Keeps strings from doubling without end.
const cap = (value) => (typeof value === "string" && value.length > 24 ? "long" : value);

class Base {
  constructor(x, y) { this.x = x; this.y = y; }
  m(v) { return this.x + v; }
  n() { return this.m(1); }
  get g() { return this.y; }
  set g(v) { this.y = v; }
}
class Derived extends Base {
  #secret = 1;
  constructor(x, y) { super(y, x); this.z = 0; }
  m(v) { return super.m(v) - this.#secret++ % 3; }
}
function Old(x) { this.y = x; }
Old.prototype.m = function (v) { return this.y * v; };
Old.prototype.x = 4;
Old.limit = 3;
function Older(x, y) { Old.call(this, x); this.z = y; }
Older.prototype = Object.create(Old.prototype);

const ints = [1, 2, 3, 4, 5, 6, 7, 8];
const floats = [0.5, 1.5, -2.25, 3];
const holey = [1, , 3, , 5]; // eslint-disable-line no-sparse-arrays
const buffer = new ArrayBuffer(64, { maxByteLength: 128 });
const bytes = new Uint8Array(8);
const words = new Int32Array(buffer);
const doubles = new Float64Array(4);
const map = new Map();
const shared = new Base(1, 2);
const plain = { x: 5, y: 6.5, m(v) { return v; } };
const counter = ((count) => () => ++count & 1023)(0);
let state = 0;
let helper = (v) => v + 1;
var late;
