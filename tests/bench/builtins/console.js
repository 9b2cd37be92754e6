const { family, on, numbers, words, records } = require("./lib/harness.js");

const util = require("node:util");

// A line is a system call, so there are fewer of them.
const some = (make) => (size) => make(Math.min(size, 1000));
family({
  strings: on(some(words), (all) => { for (const w of all) console.log(w); return all.length; }),
  numbers: on(some(numbers), (all) => { for (const x of all) console.log("value", x, x / 8); return all.length; }),
  format: on(some(words), (all) => { for (const w of all) console.log("%s has %d letters", w, w.length); return all.length; }),
  objects: on(some(records), (all) => { for (const r of all) console.log(r); return all.length; }),
  "long-text": on((size) => words(size).join("\n"), (s) => { console.log(s); return s.length; }),
  write: on(some(words), (all) => { for (const w of all) process.stdout.write(w); return all.length; }),
  inspect: on(some(records), (all) => util.inspect(all).split("id").length),
});
