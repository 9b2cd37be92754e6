// string_decoder: text from bytes that arrive in pieces.
const { Buffer } = require("buffer");
const { normalizeEncoding } = require("internal/encodings");
const { BYTES, invalidType } = require("internal/errors");
const incompleteTail = require("internal/incomplete_tail");
const { defineHidden } = require("internal/properties");

const pending = Symbol("pending");
const NOTHING = Buffer.alloc(0);

function StringDecoder(encoding) {
  this.encoding = normalizeEncoding(encoding);
  defineHidden(this, pending, NOTHING);
}

StringDecoder.prototype.write = function (chunk) {
  if (typeof chunk === "string") return chunk;
  if (!ArrayBuffer.isView(chunk)) throw invalidType("buf", BYTES, chunk);
  let bytes =
    chunk instanceof Buffer ? chunk : Buffer.from(chunk.buffer, chunk.byteOffset, chunk.byteLength);
  if (this[pending].length > 0) bytes = Buffer.concat([this[pending], bytes]);
  const end = bytes.length - incompleteTail(bytes, this.encoding);
  this[pending] = end === bytes.length ? NOTHING : Buffer.from(bytes.subarray(end));
  return bytes.toString(this.encoding, 0, end);
};

StringDecoder.prototype.end = function (chunk) {
  const text =
    (chunk === undefined ? "" : this.write(chunk)) + this[pending].toString(this.encoding);
  this[pending] = NOTHING;
  return text;
};

exports.StringDecoder = StringDecoder;
