const { family, on, words } = require("./lib/harness.js");

const text = (size) => words(size).join(" é");
const bytes = (size) => Buffer.from(text(size));
const decoder = new TextDecoder();
const encoder = new TextEncoder();
family({
  "from-utf8": on(text, (s) => Buffer.from(s).length),
  "to-utf8": on(bytes, (b) => b.toString().length),
  "to-ascii-text": on((size) => Buffer.from(words(size).join(" ")), (b) => b.toString().length),
  base64: on(bytes, (b) => Buffer.from(b.toString("base64"), "base64").length),
  hex: on(bytes, (b) => Buffer.from(b.toString("hex"), "hex").length),
  alloc: (size) => () => Buffer.alloc(size * 8).length,
  concat: on((size) => words(size).map((w) => Buffer.from(w)), (all) => Buffer.concat(all).length),
  subarray: on(bytes, (b, size) => { let n = 0; for (let i = 0; i < size; i++) n += b.subarray(i, i + 4)[0]; return n; }),
  integers: on(bytes, (b, size) => { let n = 0; for (let i = 0; i < size; i++) { n ^= b.readUInt32BE(i * 4); b.writeUInt16LE(i & 0xffff, i * 4); } return n; }),
  search: on(bytes, (b) => b.indexOf("needle") + b.compare(b)),
  "text-coders": on(text, (s) => decoder.decode(encoder.encode(s)).length),
  DataView: on((size) => new DataView(new ArrayBuffer(size * 8)), (v, size) => { let n = 0; for (let i = 0; i < size; i++) { v.setFloat64(i * 8, i); n ^= v.getInt32(i * 8); } return n; }),
});
