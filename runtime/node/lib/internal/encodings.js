// The names of the encodings of Buffer. Their order is that of Encoding in bindings/Buffer.cpp.
const { unknownEncoding } = require("internal/errors");

const NAMES = ["utf8", "utf16le", "latin1", "ascii", "base64", "base64url", "hex"];
const numbers = new Map(NAMES.map((name, number) => [name, number]));
numbers.set("utf-8", 0).set("utf-16le", 1).set("ucs2", 1).set("ucs-2", 1).set("binary", 2);

// Undefined if there is no such encoding.
const findEncoding = (name) => numbers.get(name) ?? numbers.get(`${name}`.toLowerCase());

// Nothing means UTF-8.
function encodingNumber(name) {
  const number = name == null || name === "" ? 0 : findEncoding(name);
  if (number === undefined) throw unknownEncoding(name);
  return number;
}

module.exports = {
  encodingNumber,
  findEncoding,
  NAMES,
  normalizeEncoding: (name) => NAMES[encodingNumber(name)],
};
