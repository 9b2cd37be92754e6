const { family, on, list, numbers, records } = require("./lib/harness.js");

const pairs = (size) => list(size, () => numbers(4));
const sum3 = (a, b, c) => a + b + c;
const count = (...rest) => rest.length + rest[0];
const options = ({ id, scale = 2, tags: [tag] }) => id * scale + tag.length;
family({
  array: on(pairs, (all) => { let n = 0; for (const [a, b, , d] of all) n ^= a + b + d; return n; }),
  "array-rest": on(pairs, (all) => { let n = 0; for (const [a, ...rest] of all) n ^= a + rest.length; return n; }),
  swap: on(numbers, (all) => { for (let i = 1; i < all.length; i++) [all[i - 1], all[i]] = [all[i], all[i - 1]]; return all.length; }),
  parameters: on(records, (all) => { let n = 0; for (const r of all) n += options(r); return n; }),
  "object-rest": on(records, (all) => { let n = 0; for (const { id, ...rest } of all) n += id + rest.name.length; return n; }),
  "object-spread": on(records, (all) => all.map((r) => ({ ...r, score: 0 })).length),
  "object-merge": on(records, (all) => all.map((r) => ({ kind: 1, ...r, extra: 2 })).length),
  "array-spread": on(numbers, (all) => [0, ...all, ...all].length),
  "call-spread": on(pairs, (all) => { let n = 0; for (const p of all) n ^= sum3(...p); return n; }),
  "rest-parameters": on(numbers, (all) => { let n = 0; for (const x of all) n ^= count(x, n, 3); return n; }),
  "max-spread": on(numbers, (all) => Math.max(...all)),
});
