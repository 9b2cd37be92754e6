// The errors of the methods of Buffer that read and write numbers. BufferNumbers.cpp has those.
const { checkInteger, checkNumber, invalidType, outOfRange } = require("internal/errors");

let outOfBounds;

function refuseOffset(buffer, offset, size) {
  if (Math.floor(checkNumber(offset, "offset")) !== offset)
    return outOfRange("offset", "an integer", offset);
  if (buffer.length < size) return outOfBounds();
  return outOfRange("offset", `>= 0 and <= ${buffer.length - size}`, offset);
}

exports.checkOffset = function (buffer, offset, size) {
  if (
    typeof offset !== "number" ||
    buffer[offset] === undefined ||
    buffer[offset + size - 1] === undefined
  ) {
    throw refuseOffset(buffer, offset, size);
  }
};

exports.refuseValue = function (value, size, isSigned) {
  const n = size === 8 ? "n" : "";
  if (n && typeof value !== "bigint") throw invalidType("value", "bigint", value);
  const bits = size * 8 - (isSigned ? 1 : 0);
  const limit = `2${n} ** ${bits}${n}`;
  const range =
    size <= 4
      ? `>= ${isSigned ? -(2 ** bits) : 0} and <= ${2 ** bits - 1}`
      : `>= ${isSigned ? `-(${limit})` : `0${n}`} and < ${limit}`;
  throw outOfRange("value", range, value);
};

exports.refuseWidth = function (size) {
  if (checkNumber(size, "byteLength") >= 1 && size <= 6) checkInteger(size, "byteLength");
  throw outOfRange("byteLength", ">= 1 and <= 6", size);
};

// Packages copy them with for-in, and know each unsigned one under two spellings.
exports.exposeNumberMethods = function (prototype, outOfBoundsError) {
  outOfBounds = outOfBoundsError;
  for (const name of Object.getOwnPropertyNames(prototype)) {
    if (name === "constructor") continue;
    Object.defineProperty(prototype, name, { enumerable: true });
    prototype[name.replace("UInt", "Uint")] = prototype[name];
  }
};
