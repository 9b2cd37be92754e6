const { family, on, numbers } = require("./lib/harness.js");

const double = async (x) => x * 2;
async function* yieldAll(all) {
  for (const x of all) yield x;
}
family({
  "await-value": on(numbers, async (all) => { let n = 0; for (const x of all) n ^= await x; return n; }),
  "await-call": on(numbers, async (all) => { let n = 0; for (const x of all) n ^= await double(x); return n; }),
  then: on(numbers, (all) => { let p = Promise.resolve(0); for (const x of all) p = p.then((n) => n ^ x); return p; }),
  construct: on(numbers, async (all) => { let n = 0; for (const x of all) n ^= await new Promise((resolve) => resolve(x)); return n; }),
  all: on(numbers, async (all) => (await Promise.all(all.map(double))).length),
  allSettled: on(numbers, async (all) => (await Promise.allSettled(all.map(double))).length),
  reject: on(numbers, async (all) => { let n = 0; for (const x of all) try { await Promise.reject(x); } catch (e) { n ^= e; } return n; }),
  "for-await": on(numbers, async (all) => { let n = 0; for await (const x of yieldAll(all)) n ^= x; return n; }),
  setImmediate: on(numbers, (all) => new Promise((resolve) => { let n = 0; for (let i = 0; i < all.length; i++) setImmediate(() => { if (++n === all.length) resolve(n); }); })),
});
