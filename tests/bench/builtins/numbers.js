const { family, on, numbers } = require("./lib/harness.js");

const floats = (size) => numbers(size).map((x) => x / 7);
family({
  "integer-text": on(numbers, (all) => { let n = 0; for (const x of all) n += String(x + n).length; return n; }),
  "float-text": on(floats, (all) => { let n = 0; for (const x of all) n += String(x + n).length; return n; }),
  toFixed: on(floats, (all) => { let n = 0; for (const x of all) n += x.toFixed(2).length; return n; }),
  toPrecision: on(floats, (all) => { let n = 0; for (const x of all) n += x.toPrecision(4).length; return n; }),
  hexadecimal: on(numbers, (all) => { let n = 0; for (const x of all) n += x.toString(16).length; return n; }),
  toLocaleString: on(numbers, (all) => { let n = 0; for (const x of all) n += x.toLocaleString("en-US").length; return n; }),
  parseInt: on((size) => numbers(size).map(String), (all) => { let n = 0; for (const s of all) n ^= parseInt(s, 10); return n; }),
  parseFloat: on((size) => floats(size).map(String), (all) => { let n = 0; for (const s of all) n += parseFloat(s); return n; }),
  Number: on((size) => floats(size).map((x) => x.toFixed(2)), (all) => { let n = 0; for (const s of all) n += Number(s); return n; }),
  trigonometry: on(floats, (all) => { let n = 0; for (const x of all) n += Math.sin(x) + Math.atan2(x, 1000); return Math.round(n); }),
  powers: on(floats, (all) => { let n = 0; for (const x of all) n += Math.log(x + 1) + x ** 0.3 + Math.exp(-x / 1e5); return Math.round(n); }),
});
