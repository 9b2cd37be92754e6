// Times a family's cases. Usage: FAMILY.js [part of a case's name]
// Each line that it writes has a case, its best microseconds for one call, and its result.
const { writeSync } = require("node:fs");

const SIZES = { small: 16, large: 20000 };
const WARM_UP_MS = 40;
const MEASURE_MS = 40;
const BATCH_MS = 0.5;

let seed = 1;
function random(limit) {
  seed = (Math.imul(seed, 1664525) + 1013904223) | 0;
  return (seed >>> 8) % limit;
}
const list = (size, make) => Array.from({ length: size }, (_, i) => make(i));
const numbers = (size) => list(size, () => random(1000000));
const word = () => list(3 + random(7), () => String.fromCharCode(97 + random(26))).join("");
const words = (size) => list(size, word);
const records = (size) =>
  list(size, (id) => ({ id, name: word(), score: random(100000) / 100, tags: words(2), ok: id % 3 === 0 }));

async function timeBatch(work, calls, isAsync) {
  const start = performance.now();
  if (isAsync) for (let i = 0; i < calls; i++) await work();
  else callRepeatedly(work, calls);
  return performance.now() - start;
}

// The results are used, since an engine may drop a call whose result is not.
function callRepeatedly(work, calls) {
  let total = 0;
  for (let i = 0; i < calls; i++) total += work();
  module.exports.lastTotal = total;
}

async function bestTime(work, isAsync) {
  let calls = 1;
  for (const start = performance.now(); performance.now() - start < WARM_UP_MS; )
    if ((await timeBatch(work, calls, isAsync)) < BATCH_MS) calls *= 2;
  let best = Infinity;
  for (let runs = 0, start = performance.now(); runs < 3 || performance.now() - start < MEASURE_MS; runs++)
    best = Math.min(best, await timeBatch(work, calls, isAsync));
  return (best / calls) * 1000;
}

// A case takes a size and gives the function to time, which returns a number or a promise of one.
// Reports go to standard error, since a case may print.
async function family(cases) {
  for (const [name, prepare] of Object.entries(cases)) {
    if (!name.includes(process.argv[2] ?? "")) continue;
    for (const [label, size] of Object.entries(SIZES)) {
      seed = 1;
      const work = prepare(size);
      const first = work();
      const result = await first;
      const microseconds = await bestTime(work, first instanceof Promise);
      writeSync(2, `${name}/${label} ${microseconds.toFixed(4)} ${result}\n`);
    }
  }
}

// The usual case: `work` takes the input that `make` gives for the size.
const on = (make, work) => (size) => {
  const input = make(size);
  return () => work(input, size);
};

module.exports = { family, on, list, numbers, words, records, random };
