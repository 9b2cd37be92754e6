// Counted loops run a copy without checks where tests before them allow it, and else as written.
let seed = 5;
const random = (limit) => (seed = (Math.imul(seed, 1664525) + 1013904223) | 0, (seed >>> 8) % limit);
const filled = (length, valueAt) => {
  const array = [];
  for (let i = 0; i < length; i++) array.push(valueAt(i));
  return array;
};
const preallocated = (length, valueAt) => {
  const array = new Array(length);
  for (let i = 0; i < length; i++) array[i] = valueAt(i);
  return array;
};
const small = () => random(200) - 50;
const fraction = () => random(200) / 8 + 0.0625;
const length = () => 20 + random(30);

let hash = 0;
function note(value) {
  const text = Object.is(value, -0) ? "-0" : String(value);
  for (let i = 0; i < text.length; i++) hash = (hash * 31 + text.charCodeAt(i)) | 0;
}
function noteAll(list) {
  for (let i = 0; i < list.length; i++) note(i in list ? list[i] : "hole");
}
const spoilers = [
  (list) => { delete list[9]; },
  (list) => { list[11] = 0.5; },
  (list) => { list[7] = "3"; },
  (list) => { list[13] = 2 ** 31 - 2; },
  (list) => { list[6] = -0; },
  (list) => { list[8] = 0; },
  (list) => { list.length = 12; },
  (list) => { list.length += 3; },
  (list) => { list[5] = NaN; },
];
function report(name, make, run) {
  hash = 0;
  for (let round = 0; round < 420; round++) {
    const a = make();
    const b = round % 7 === 0 ? a : make();
    let n = Math.min(a.length, b.length) - random(3);
    if (round >= 360 && Array.isArray(a)) spoilers[random(spoilers.length)](random(2) ? a : b);
    if (round >= 390) n += random(9);
    note(run(a, b, round % 11 === 0 ? random(6) : n));
    noteAll(a);
    noteAll(b);
  }
  console.log(name, hash);
}

const integers = () => (random(2) ? filled : preallocated)(length(), small);
const fractions = () => (random(2) ? filled : preallocated)(length(), fraction);

function total(a, n) { let sum = 0; for (let i = 0; i < n; i++) sum += a[i]; return sum; }
report("sum", integers, (a, b, n) => total(a, n));

function totalFrom(a, sum) { for (const value of a) sum += value; return sum; }
report("sum near the limit", integers, (a, b, n) => totalFrom(a, n < 30 ? 2 ** 40 : 2 ** 53 - 40 * n));

function countAbove(a, n, count) { for (let i = 0; i < n; i++) if (a[i] > 20) count++; return count; }
report("count", integers, (a, b, n) => countAbove(a, n, n < 40 ? 2 ** 33 : 2 ** 53 - 9));

function addInto(a, b, n) { for (let i = 0; i < n; i++) b[i] = a[i] + b[i]; return n; }
report("integers that may overflow", integers, (a, b, n) => addInto(a, b, n));

function multiplyInto(a, b, n) { for (let i = 0; i < n; i++) b[i] = a[i] * (i - 9); return n; }
report("negative zero", integers, (a, b, n) => multiplyInto(a, b, n));

function halveInto(a, b, n) { let odd = 0; for (let i = 1; i < n; i++) { b[i] = i / 2; odd += a[i - 1] & 1; } return odd; }
report("a store that widens what is read", integers, (a, b, n) => halveInto(a, b, n));

function smooth(a, b, n) { for (let i = 1; i < n - 1; i++) b[i] = (a[i - 1] + a[i + 1]) * 0.5; return n; }
report("neighbours", fractions, (a, b, n) => smooth(a, b, n));

function drain(a, n) { let sum = 0; for (let i = n - 1; i >= 0; i--) { sum += a[i]; a[i] = i & 1 ? 0 : i; } return sum; }
report("integers among doubles", fractions, (a, b, n) => drain(a, n));

function everyThird(a, n) { let sum = 0; for (let i = 1; i <= n - 1; i += 3) sum = (sum * 3 + a[i]) | 0; return sum; }
report("stride", integers, (a, b, n) => everyThird(a, n));

function carry(a, b, i, j, n) { let rest = 0; while (--n >= 0) { const sum = a[i++] + b[j] + rest; rest = sum >> 6; b[j--] = sum & 63; } return rest; }
report("several counters", integers, (a, b, n) => carry(a, b, 2, n - 1, n - 2));

function column(a, width, rows) { let sum = 0; for (let row = 0; row < rows; row++) sum += a[row * width + 1]; return sum; }
report("column", fractions, (a, b, n) => column(a, n & 1 ? 2 : 3, (n / 3) | 0));

function firstDifference(a, b, n) { let i = 0; for (; i < n; i++) if (a[i] !== b[i] && a[i] > 120) break; return i; }
report("break", integers, (a, b, n) => firstDifference(a, b, n));

function cycle(a, mask, n) { let sum = 0; for (let i = 0; i < n; i++) sum = (sum + a[i & mask]) | 0; return sum; }
report("mask", integers, (a, b, n) => cycle(a, n > a.length ? (n & 1 ? -1 : 63) : 15, n));

function longestRise(a, b, n) { for (let i = 1; i < n; i++) for (let j = 0; j < i; j++) if (a[j] < a[i] && b[j] >= b[i]) b[i] = b[j] + 1; return n; }
report("accesses under a condition", integers, (a, b, n) => longestRise(a, b, n));

// Views of one buffer overlap, which a vectorized loop must notice.
const buffer = new ArrayBuffer(512);
const bytes = () => new Uint8Array(buffer, random(24), 40 + length()).fill(random(256), random(40));
function blend(a, b, n) { for (let i = 0; i < n; i++) b[i] = (a[i] * 3 + b[i] + i) >> 1; return n; }
report("overlapping bytes", bytes, (a, b, n) => blend(a, b, n));

const doubles = () => new Float64Array(buffer, 8 * random(8), length()).fill(fraction(), random(20));
function scale(a, b, n) { for (let i = 0; i < n; i++) b[i] = a[i] * 0.5 + i; return n; }
report("overlapping doubles", doubles, (a, b, n) => scale(a, b, n));

// A NaN with any payload stays a number when it moves to an array.
const strange = new Float64Array(new BigUint64Array(24).fill(0xffff000000000005n).buffer);
function copyFrom(source, a, n) { for (let i = 0; i < n; i++) a[i] = source[i]; return typeof a[5]; }
report("payloads", fractions, (a, b, n) => copyFrom(strange, a, Math.min(n, 20)));

Array.prototype[9] = 1000;
report("inherited elements", integers, (a, b, n) => total(a, n));
