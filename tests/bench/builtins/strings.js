const { family, on, numbers, words } = require("./lib/harness.js");

const text = (size) => words(size).join(" ");
const wideText = (size) => words(size).join(" λ");
family({
  append: on(words, (all) => { let s = ""; for (const w of all) s += w; return s.charCodeAt(s.length - 1); }),
  template: on(words, (all) => { let n = 0; for (const w of all) n += `<${w} id="${n}">`.charCodeAt(2); return n; }),
  join: on(words, (all) => all.join(", ").length),
  split: on(text, (s) => s.split(" ").length),
  "split-characters": on(text, (s) => s.split("").length),
  indexOf: on(text, (s) => { let n = 0; for (let i = -1; (i = s.indexOf("e", i + 1)) >= 0; ) n++; return n; }),
  includes: on(text, (s) => Number(s.includes("needle"))),
  lastIndexOf: on(text, (s) => s.lastIndexOf("needle")),
  startsWith: on(words, (all) => { let n = 0; for (const w of all) if (w.startsWith("a") || w.endsWith("ez")) n++; return n; }),
  slice: on(words, (all) => { let n = 0; for (const w of all) n += w.slice(1, -1).charCodeAt(0); return n; }),
  replace: on(words, (all) => { let n = 0; for (const w of all) n += w.replace("a", "<>").length; return n; }),
  replaceAll: on(text, (s) => s.replaceAll(" ", "--").charCodeAt(9)),
  "change-case": on(text, (s) => s.toUpperCase().toLowerCase().length),
  "change-case-wide": on(wideText, (s) => s.toUpperCase().toLowerCase().length),
  trim: on((size) => words(size).map((w) => `  ${w} \n`), (all) => { let n = 0; for (const w of all) n += w.trim().length; return n; }),
  pad: on(words, (all) => { let n = 0; for (const w of all) n += w.padStart(12, "0").charCodeAt(3); return n; }),
  repeat: on(text, (s, size) => "ab".repeat(size).charCodeAt(size) + s.length),
  compare: on(words, (all) => { let n = 0; for (let i = 1; i < all.length; i++) if (all[i - 1] < all[i]) n++; return n; }),
  localeCompare: on(words, (all) => { let n = 0; for (let i = 1; i < all.length; i++) n += all[i - 1].localeCompare(all[i]); return n; }),
  iterate: on(wideText, (s) => { let n = 0; for (const c of s) n += c.codePointAt(0); return n; }),
  fromCharCode: on((size) => numbers(size).map((n) => 32 + (n % 90)), (codes) => String.fromCharCode(...codes).length),
  encodeURI: on(wideText, (s) => decodeURIComponent(encodeURIComponent(s)).length),
  normalize: on(wideText, (s) => s.normalize("NFD").length),
});
