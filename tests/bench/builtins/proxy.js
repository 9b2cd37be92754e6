const { family, on, numbers, records } = require("./lib/harness.js");

const reading = { get: (target, key) => target[key] };
const writing = { set: (target, key, value, receiver) => Reflect.set(target, key, value, receiver) };
const proxies = (handler) => (size) => records(size).map((r) => new Proxy(r, handler));
family({
  get: on(proxies(reading), (all) => { let n = 0; for (const p of all) n += p.id; return n; }),
  "get-untrapped": on(proxies({}), (all) => { let n = 0; for (const p of all) n += p.id; return n; }),
  set: on(proxies(writing), (all) => { for (const p of all) p.score = 1; return all.length; }),
  has: on(proxies({ has: (target, key) => key in target }), (all) => { let n = 0; for (const p of all) if ("name" in p) n++; return n; }),
  keys: on(proxies(reading), (all) => { let n = 0; for (const p of all) n += Object.keys(p).length; return n; }),
  elements: on((size) => new Proxy(numbers(size), reading), (p, size) => { let n = 0; for (let i = 0; i < size; i++) n ^= p[i]; return n; }),
  apply: on(() => new Proxy(Math.max, { apply: (f, self, args) => Reflect.apply(f, self, args) }), (p, size) => { let n = 0; for (let i = 0; i < size; i++) n ^= p(i, 3); return n; }),
  construct: on(records, (all) => all.map((r) => new Proxy(r, reading)).length),
  reflect: on(records, (all) => { let n = 0; for (const r of all) n += Reflect.get(r, "id") + Reflect.ownKeys(r).length; return n; }),
});
