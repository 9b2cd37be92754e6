const { family, on, numbers, words, records } = require("./lib/harness.js");

const mapOf = (keys) => new Map(keys.map((key, i) => [key, i]));
family({
  "map-set-numbers": on(numbers, (all) => { const m = new Map(); for (const x of all) m.set(x, 1); return m.size; }),
  "map-set-strings": on(words, (all) => { const m = new Map(); for (const w of all) m.set(w, (m.get(w) ?? 0) + 1); return m.size; }),
  "map-get-objects": on((size) => { const all = records(size); return [all, mapOf(all)]; }, ([all, m]) => { let n = 0; for (const r of all) n += m.get(r); return n; }),
  "map-iterate": on((size) => mapOf(words(size)), (m) => { let n = 0; for (const [k, v] of m) n += k.length + v; return n; }),
  "map-forEach": on((size) => mapOf(words(size)), (m) => { let n = 0; m.forEach((v) => { n += v; }); return n; }),
  "map-delete": on(numbers, (all) => { const m = new Map(); for (const x of all) { m.set(x, x); if (m.size > 8) m.delete(m.keys().next().value); } return m.size; }),
  "map-copy": on((size) => mapOf(words(size)), (m) => new Map(m).size),
  "set-unique": on(words, (all) => [...new Set(all)].length),
  "set-has": on((size) => new Set(numbers(size)), (s, size) => { let n = 0; for (let i = 0; i < size; i++) if (s.has(i)) n++; return n; }),
  "set-algebra": on((size) => [new Set(numbers(size)), new Set(numbers(size))], ([a, b]) => a.union(b).size + a.intersection(b).size),
  "weak-map": on(records, (all) => { const m = new WeakMap(); for (const r of all) m.set(r, r.id); let n = 0; for (const r of all) n += m.get(r); return n; }),
  groupBy: on(records, (all) => Map.groupBy(all, (r) => r.name[0]).size),
});
