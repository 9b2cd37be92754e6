const { family, on, list, records } = require("./lib/harness.js");

const lines = (size) => records(size).map((r) => `${r.id} ${r.name}@${r.tags[0]}.org paid ${r.score}`);
const text = (size) => lines(size).join("\n");
family({
  test: on(lines, (all) => { let n = 0; for (const s of all) if (/^\d+ [a-m]\w*@/.test(s)) n++; return n; }),
  exec: on(lines, (all) => { let n = 0; for (const s of all) n += /(\w+)@(\w+)\.org/.exec(s)[2].length; return n; }),
  "named-groups": on(lines, (all) => { let n = 0; for (const s of all) n += s.match(/paid (?<whole>\d+)/).groups.whole.length; return n; }),
  match: on(text, (s) => s.match(/\d+/g).length),
  matchAll: on(text, (s) => { let n = 0; for (const m of s.matchAll(/@(\w+)/g)) n += m[1].length; return n; }),
  replace: on(text, (s) => s.replace(/(\w+)@(\w+)/g, "$2 at $1").length),
  "replace-function": on(text, (s) => s.replace(/[aeiou]+/g, (v) => v.toUpperCase()).length),
  split: on(text, (s) => s.split(/\s+/).length),
  sticky: on(text, (s) => { const token = /\w+|\s+|./y; let n = 0; while (token.test(s)) n++; return n; }),
  "ignore-case": on(text, (s) => s.search(/NEEDLE|haystack/i)),
  unicode: on(text, (s) => s.match(/\p{L}+/gu).length),
  construct: on((size) => list(size, (i) => `^w${i % 16}`), (all) => { let n = 0; for (const s of all) if (new RegExp(s).test("w1")) n++; return n; }),
});
