// buffer: Buffer, and the functions beside it.
const binding = require("binding/buffer");
const { kindOf } = require("binding/values");
const { encodingNumber, findEncoding, NAMES } = require("internal/encodings");
const errors = require("internal/errors");
const { customInspect, defineHidden, defineLazy, inherit } = require("internal/properties");

const { checkInteger, codedError, invalidType, invalidValue, outOfRange } = errors;
const MAX_LENGTH = Number.MAX_SAFE_INTEGER;
const MAX_STRING_LENGTH = 2 ** 29 - 24;
const BUFFER_OR_BYTES = "an instance of Buffer or Uint8Array";

const isBytes = (value) => kindOf(value) === "Uint8Array";
const isArrayBuffer = (value) =>
  kindOf(value) === "ArrayBuffer" || kindOf(value) === "SharedArrayBuffer";

function checkBytes(value, name) {
  if (!isBytes(value)) throw invalidType(name, BUFFER_OR_BYTES, value);
  return value;
}

function outOfBounds(name) {
  const message = name
    ? `"${name}" is outside of buffer bounds`
    : "Attempt to access memory outside buffer bounds";
  return codedError(RangeError, "ERR_BUFFER_OUT_OF_BOUNDS", message);
}

function Buffer(value, encodingOrOffset, length) {
  return typeof value === "number" ? allocate(value) : from(value, encodingOrOffset, length);
}

// The runtime knows this prototype, so that compiled code treats a Buffer as any Uint8Array.
Buffer.prototype = defineHidden(binding.takePrototype(), "constructor", Buffer);
require("internal/buffer_numbers").exposeNumberMethods(Buffer.prototype, outOfBounds);

function allocate(size) {
  if (!(errors.checkNumber(size, "size") >= 0 && size <= MAX_LENGTH)) {
    throw outOfRange("size", `>= 0 && <= ${MAX_LENGTH}`, size);
  }
  return binding.allocate(size);
}

function fromArrayBuffer(memory, offset, length) {
  offset = +offset || 0;
  if (offset > memory.byteLength) throw outOfBounds("offset");
  length = length === undefined ? memory.byteLength - offset : Math.max(+length || 0, 0);
  if (offset + length > memory.byteLength) throw outOfBounds("length");
  return Reflect.construct(Uint8Array, [memory, offset, length], Buffer);
}

function fromArrayLike(list) {
  const buffer = binding.allocate(list.length);
  if (buffer.length > 0) buffer.set(list);
  return buffer;
}

function from(value, encodingOrOffset, length) {
  if (typeof value === "string") {
    return binding.encode(
      value,
      typeof encodingOrOffset === "string" ? encodingNumber(encodingOrOffset) : 0,
    );
  }
  if (typeof value === "object" && value !== null) {
    if (isArrayBuffer(value)) return fromArrayBuffer(value, encodingOrOffset, length);
    const inner = value.valueOf?.();
    if (
      inner != null &&
      inner !== value &&
      (typeof inner === "string" || typeof inner === "object")
    ) {
      return from(inner, encodingOrOffset, length);
    }
    if (value.length !== undefined || isArrayBuffer(value.buffer)) return fromArrayLike(value);
    if (value.type === "Buffer" && Array.isArray(value.data)) return fromArrayLike(value.data);
    const primitive = value[Symbol.toPrimitive]?.("string");
    if (typeof primitive === "string") return from(primitive, encodingOrOffset);
  }
  const expected =
    "of type string or an instance of Buffer, ArrayBuffer, or Array or an Array-like Object";
  throw invalidType("first argument", expected, value);
}

Object.assign(Buffer, {
  poolSize: 65536,
  from,
  of: (...bytes) => fromArrayLike(bytes),
  alloc: (size, fill, encoding) =>
    fill === undefined || size === 0
      ? allocate(size)
      : allocate(size).fill(fill, 0, undefined, encoding),
  allocUnsafe: allocate,
  allocUnsafeSlow: allocate,
  isBuffer: (value) => value instanceof Buffer,
  isEncoding: (name) => typeof name === "string" && findEncoding(name) !== undefined,
  compare: (a, b) => binding.compare(checkBytes(a, "buf1"), checkBytes(b, "buf2")),
  copyBytesFrom(view, offset = 0, length = Infinity) {
    const part = view.subarray(checkInteger(offset, "offset", 0), offset + length);
    return fromArrayLike(new Uint8Array(part.buffer, part.byteOffset, part.byteLength));
  },
  concat(list, length) {
    if (!Array.isArray(list)) throw invalidType("list", "an instance of Array", list);
    const joined = length === undefined ? binding.join(list) : undefined;
    if (joined !== undefined) return joined;
    let total = 0;
    for (let i = 0; i < list.length; i++) {
      total += isBytes(list[i]) ? list[i].length : checkBytes(list[i], `list[${i}]`);
    }
    const result = binding.allocate(
      length === undefined || list.length === 0 ? total : checkInteger(length, "length", 0),
    );
    for (let i = 0, at = 0; i < list.length; i++)
      at += binding.copy(list[i], result, at, 0, Infinity);
    return result;
  },
  byteLength(value, encoding) {
    if (typeof value === "string")
      return binding.encodedLength(value, (encoding && findEncoding(encoding)) || 0);
    if (ArrayBuffer.isView(value) || isArrayBuffer(value)) return value.byteLength;
    throw invalidType("string", "of type string or an instance of Buffer or ArrayBuffer", value);
  },
});

// A position from 0 to `length`, counted from the end if it is negative.
function relativeIndex(index, length) {
  index = Math.trunc(index) || 0;
  return index < 0 ? Math.max(index + length, 0) : Math.min(index, length);
}

function subarray(start, end) {
  const { length } = this;
  return binding.view(
    this,
    relativeIndex(start, length),
    end === undefined ? length : relativeIndex(end, length),
  );
}

function search(buffer, value, offset, encoding, isForward) {
  if (typeof offset === "string") [offset, encoding] = [undefined, offset];
  offset = offset === undefined ? NaN : Math.trunc(offset);
  if (Number.isNaN(offset)) offset = isForward ? 0 : buffer.length;
  if (offset < 0 && (offset += buffer.length) < 0 && !isForward) return -1;
  let wanted = value;
  if (typeof value === "number") wanted = Uint8Array.of(value);
  else if (typeof value === "string" && encoding !== undefined)
    wanted = binding.encode(value, encodingNumber(encoding));
  else if (typeof value !== "string" && !isBytes(value))
    throw invalidType("value", `one of type number or string or ${BUFFER_OR_BYTES}`, value);
  return binding.find(buffer, wanted, offset, isForward);
}

function swapEvery(buffer, size) {
  if (buffer.length % size !== 0) {
    throw codedError(
      RangeError,
      "ERR_INVALID_BUFFER_SIZE",
      `Buffer size must be a multiple of ${size * 8}-bits`,
    );
  }
  for (let start = 0; start < buffer.length; start += size) {
    for (let i = start, j = start + size - 1; i < j; i++, j--)
      [buffer[i], buffer[j]] = [buffer[j], buffer[i]];
  }
  return buffer;
}

inherit(Buffer, Uint8Array, {
  subarray,
  slice: subarray,
  toString(encoding, start, end) {
    return binding.decode(
      this,
      encodingNumber(encoding),
      +start,
      end === undefined ? Infinity : +end,
    );
  },
  toJSON() {
    return { type: "Buffer", data: Array.from(this) };
  },
  write(text, offset, length, encoding) {
    if (typeof offset === "string") [offset, length, encoding] = [undefined, undefined, offset];
    else if (typeof length === "string") [length, encoding] = [undefined, length];
    offset = offset === undefined ? 0 : checkInteger(offset, "offset", 0, this.length);
    const end =
      length === undefined ? Infinity : offset + checkInteger(length, "length", 0, this.length);
    if (typeof text !== "string")
      throw codedError(TypeError, "ERR_INVALID_ARG_TYPE", "argument must be a string");
    return binding.writeText(this, text, encodingNumber(encoding), offset, end);
  },
  copy(target, targetStart, start, end) {
    if (!ArrayBuffer.isView(target)) throw invalidType("target", BUFFER_OR_BYTES, target);
    if (targetStart < 0) throw outOfRange("targetStart", ">= 0", targetStart);
    if (start < 0 || start > this.length)
      throw outOfRange("sourceStart", `>= 0 && <= ${this.length}`, start);
    if (end < 0) throw outOfRange("sourceEnd", ">= 0", end);
    return binding.copy(this, target, +targetStart, +start, end === undefined ? Infinity : +end);
  },
  equals(other) {
    return binding.compare(this, checkBytes(other, "otherBuffer")) === 0;
  },
  compare(target, targetStart, targetEnd, start, end) {
    checkBytes(target, "target");
    if (arguments.length === 1) return binding.compare(this, target);
    const range = (bytes, side, first = 0, last = bytes.length) =>
      binding.view(
        bytes,
        checkInteger(first, `${side}Start`, 0),
        checkInteger(last, `${side}End`, 0, bytes.length),
      );
    return binding.compare(
      range(this, "source", start, end),
      range(target, "target", targetStart, targetEnd),
    );
  },
  fill(value, offset, end, encoding) {
    if (typeof value === "string") {
      if (typeof offset === "string") [offset, end, encoding] = [undefined, undefined, offset];
      else if (typeof end === "string") [end, encoding] = [undefined, end];
    }
    offset = offset === undefined ? 0 : checkInteger(offset, "offset", 0);
    end = end === undefined ? this.length : checkInteger(end, "end", 0, this.length);
    if (value === "" || (typeof value !== "string" && !ArrayBuffer.isView(value))) {
      return Uint8Array.prototype.fill.call(this, value, offset, end);
    }
    const pattern =
      typeof value === "string" ? binding.encode(value, encodingNumber(encoding)) : value;
    if (pattern.byteLength === 0) throw invalidValue("value", value);
    // Each copy doubles what is filled.
    let done = offset + binding.copy(pattern, this, offset, 0, end - offset);
    while (done < end)
      done += binding.copy(this, this, done, offset, Math.min(done, offset + end - done));
    return this;
  },
  indexOf(value, offset, encoding) {
    if (typeof value === "number" && offset !== null)
      return Uint8Array.prototype.indexOf.call(this, value & 0xff, offset);
    return search(this, value, offset, encoding, true);
  },
  lastIndexOf(value, offset, encoding) {
    return search(this, value, offset, encoding, false);
  },
  includes(value, offset, encoding) {
    return this.indexOf(value, offset, encoding) !== -1;
  },
  swap16() {
    return swapEvery(this, 2);
  },
  swap32() {
    return swapEvery(this, 4);
  },
  swap64() {
    return swapEvery(this, 8);
  },
  inspect() {
    const shown = Math.min(this.length, exports.INSPECT_MAX_BYTES);
    const rest = this.length - shown;
    const more = rest > 0 ? ` ... ${rest} more byte${rest > 1 ? "s" : ""}` : "";
    return `<Buffer ${this.toString("hex", 0, shown).replace(/..(?!$)/g, "$& ")}${more}>`;
  },
  get parent() {
    return this instanceof Buffer ? this.buffer : undefined;
  },
  get offset() {
    return this instanceof Buffer ? this.byteOffset : undefined;
  },
});
Buffer.prototype.toLocaleString = Buffer.prototype.toString;
defineHidden(Buffer.prototype, customInspect, Buffer.prototype.inspect);
NAMES.forEach((name, number) => {
  const prefix = name === "utf16le" ? "ucs2" : name;
  Buffer.prototype[`${prefix}Slice`] = function (start, end = Infinity) {
    return binding.decode(this, number, start, end);
  };
  Buffer.prototype[`${prefix}Write`] = function (text, offset = 0, length = Infinity) {
    return binding.writeText(this, text, number, offset, offset + length);
  };
});

const invalidCharacter = (message = "Invalid character") =>
  new DOMException(message, "InvalidCharacterError");

function btoa(data) {
  const text = `${data}`;
  if (/[\u0100-\uffff]/.test(text)) throw invalidCharacter();
  return from(text, "latin1").toString("base64");
}

function atob(data) {
  let text = `${data}`.replace(/[\t\n\f\r ]/g, "");
  if (text.length % 4 === 0) text = text.replace(/==?$/, "");
  if (/[^A-Za-z0-9+/]/.test(text)) throw invalidCharacter();
  if (text.length % 4 === 1)
    throw invalidCharacter("The string to be decoded is not correctly encoded.");
  return from(text, "base64").toString("latin1");
}

function checkMemory(input) {
  if (ArrayBuffer.isView(input) || isArrayBuffer(input)) return input;
  throw invalidType("input", "an instance of ArrayBuffer, Buffer, or TypedArray", input);
}

function transcode(source, fromEncoding, toEncoding) {
  const text = binding.decode(
    checkBytes(source, "source"),
    encodingNumber(fromEncoding),
    0,
    Infinity,
  );
  const lacking = { ascii: /[\x80-\u{10ffff}]/gu, latin1: /[\u0100-\u{10ffff}]/gu }[
    NAMES[encodingNumber(toEncoding)]
  ];
  return from(lacking ? text.replace(lacking, "?") : text, toEncoding);
}

Object.assign(exports, {
  Buffer,
  transcode,
  isUtf8: (input) => binding.isUtf8(checkMemory(input)),
  isAscii: (input) => binding.isAscii(checkMemory(input)),
  kMaxLength: MAX_LENGTH,
  kStringMaxLength: MAX_STRING_LENGTH,
  btoa,
  atob,
  constants: { MAX_LENGTH, MAX_STRING_LENGTH },
  INSPECT_MAX_BYTES: 50,
});
defineLazy(exports, "internal/blob", "Blob");
