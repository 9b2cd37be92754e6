const { family, on, numbers } = require("./lib/harness.js");

function* range(end) {
  for (let i = 0; i < end; i++) yield i;
}
function* walk(low, high) {
  if (high - low === 1) return yield low;
  const middle = (low + high) >> 1;
  yield* walk(low, middle);
  yield* walk(middle, high);
}
function* accumulate() {
  for (let sum = 0; ; ) sum ^= yield sum;
}
const counter = (end) => ({ [Symbol.iterator]() { let i = 0; return { next: () => ({ value: i, done: i++ >= end }) }; } });
family({
  "for-of": (size) => () => { let n = 0; for (const x of range(size)) n ^= x; return n; },
  spread: (size) => () => [...range(size)].length,
  delegate: (size) => () => { let n = 0; for (const x of walk(0, size)) n ^= x; return n; },
  next: on(numbers, (all) => { const g = accumulate(); let n = 0; for (const x of all) n = g.next(x).value; return n; }),
  helpers: (size) => () => range(size).map((x) => x * 3).filter((x) => x & 1).reduce((a, b) => a ^ b, 0),
  "own-iterator": (size) => () => { let n = 0; for (const x of counter(size)) n ^= x; return n; },
});
