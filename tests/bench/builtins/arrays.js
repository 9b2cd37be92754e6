const { family, on, list, numbers, words, records } = require("./lib/harness.js");

family({
  "push-pop": on(numbers, (all) => { const a = []; for (const x of all) a.push(x); let n = 0; while (a.length) n ^= a.pop(); return n; }),
  shift: on(numbers, (all) => { const a = all.slice(); let n = 0; while (a.length) n ^= a.shift(); return n; }),
  unshift: on(numbers, (all) => { const a = all.slice(); for (let i = 0; i < 16; i++) a.unshift(i); return a.length; }),
  splice: on(words, (all) => { const a = all.slice(); for (let i = 0; i < 8; i++) { a.splice(i, 1); a.splice(i, 0, "x"); } return a.length; }),
  "map-filter-reduce": on(numbers, (all) => all.map((x) => x + 1).filter((x) => x & 1).reduce((a, b) => a ^ b, 0)),
  "find-some-every": on(records, (all) => all.findIndex((r) => r.id < 0) + all.some((r) => r.score < 0) + all.every((r) => r.id >= 0)),
  indexOf: on(numbers, (all) => all.indexOf(-1) + all.includes(-2)),
  "indexOf-strings": on(words, (all) => all.indexOf("needle")),
  concat: on(numbers, (all) => all.concat(all, [1]).length),
  slice: on(words, (all) => all.slice(1).length),
  reverse: on(words, (all) => all.reverse().length),
  fill: on(numbers, (all) => new Array(all.length).fill(0).length),
  from: on(numbers, (all) => Array.from({ length: all.length }, (_, i) => i * 2).length + Array.from(all).length),
  flat: on((size) => list(size, () => numbers(3)), (all) => all.flat().length),
  flatMap: on(numbers, (all) => all.flatMap((x) => [x, x]).length),
  "join-numbers": on(numbers, (all) => all.join().length),
  entries: on(numbers, (all) => { let n = 0; for (const [i, x] of all.entries()) n ^= i + x; return n; }),
  typed: on((size) => Float64Array.from(numbers(size)), (all) => { const b = new Float64Array(all.length); b.set(all); return b.subarray(1).fill(2).indexOf(3); }),
});
