const { family, on, numbers } = require("./lib/harness.js");

const words64 = (size) => numbers(size).map((x) => BigInt(x) * 0x9e3779b97f4an);
const huge = (size) => BigInt(numbers(size).join("").slice(0, size + 20));
family({
  add: on(words64, (all) => { let n = 0n; for (const x of all) n += x; return Number(n % 1000n); }),
  "multiply-modulo": on(words64, (all) => { let n = 1n; for (const x of all) n = (n * x + 1n) % 1000000007n; return Number(n); }),
  "hash-64": on(words64, (all) => { let h = 0xcbf29ce484222325n; for (const x of all) h = BigInt.asUintN(64, (h ^ x ^ (h >> 33n)) * 0x100000001b3n); return Number(h & 0xffffn); }),
  convert: on(numbers, (all) => { let n = 0; for (const x of all) n ^= Number(BigInt(x) + 1n); return n; }),
  factorial: on(numbers, (_, size) => { let n = 1n; for (let i = 2n, end = BigInt(Math.min(size, 2000)); i <= end; i++) n *= i; return Number(n % 9973n); }),
  multiply: on(huge, (x) => Number((x * (x + 1n)) % 65521n)),
  divide: on(huge, (x, size) => Number((x / ((x >> BigInt(size)) * 3n)) & 0xffffn)),
  "to-text": on(huge, (x) => x.toString().length),
  "from-text": on((size) => huge(size).toString(), (s) => Number(BigInt(s) & 0xffffn)),
});
