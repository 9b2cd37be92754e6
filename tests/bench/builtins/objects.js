const { family, on, numbers, words, records } = require("./lib/harness.js");

const add = (a, b) => a + b;
const dictionary = (size) => Object.fromEntries(words(size).map((w, i) => [w, i]));
family({
  dictionary: on(words, (all) => { const o = {}; for (const w of all) o[w] = (o[w] | 0) + 1; return o[all[0]]; }),
  "integer-keys": on(numbers, (all) => { const o = {}; for (const x of all) o[x] = x; return o[all[0]]; }),
  keys: on(records, (all) => { let n = 0; for (const r of all) n += Object.keys(r).length; return n; }),
  values: on(records, (all) => { let n = 0; for (const r of all) n += Object.values(r).length; return n; }),
  entries: on(dictionary, (o) => { let n = 0; for (const [k, v] of Object.entries(o)) n += k.length + v; return n; }),
  fromEntries: on((size) => words(size).map((w, i) => [w, i]), (all) => Object.fromEntries(all)[all[1][0]]),
  "for-in": on(records, (all) => { let n = 0; for (const r of all) for (const k in r) if (r[k]) n++; return n; }),
  hasOwn: on(records, (all) => { let n = 0; for (const r of all) if (Object.hasOwn(r, "name") && !("other" in r)) n++; return n; }),
  assign: on(records, (all) => { let n = 0; for (const r of all) n += Object.assign({}, r).id; return n; }),
  freeze: on(numbers, (all) => { let n = 0; for (const x of all) n ^= Object.freeze({ x, y: 1 }).x; return n; }),
  defineProperty: on(numbers, (all) => { let n = 0; for (const x of all) n ^= Object.defineProperty({}, "x", { value: x }).x; return n; }),
  bind: on(numbers, (all) => all.map((x) => add.bind(null, x)).reduce((n, f) => n ^ f(5), 0)),
  errors: on(words, (all) => { let n = 0; for (const w of all) try { throw new Error(w); } catch (e) { n += e.message.length; } return n; }),
  dates: on(numbers, (all) => { let n = 0; for (const x of all) n += new Date(x * 1e6).getUTCDate(); return n; }),
  "dates-as-text": on(numbers, (all) => { let n = 0; for (const x of all) n ^= Date.parse(new Date(x * 1e6).toISOString()); return n; }),
  structuredClone: on(records, (all) => structuredClone(all).length),
});
