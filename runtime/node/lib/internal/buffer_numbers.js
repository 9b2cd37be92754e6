// The methods of Buffer that read and write numbers.
//
// The common widths are spelled out, so that each has code of its own for the JIT to specialize.
const { checkInteger, checkNumber, invalidType, outOfRange } = require("internal/errors");

let outOfBounds;
const scratch = new DataView(new ArrayBuffer(8));
const scratchBytes = new Uint8Array(scratch.buffer);

function refuseOffset(buffer, offset, size) {
  if (Math.floor(checkNumber(offset, "offset")) !== offset)
    return outOfRange("offset", "an integer", offset);
  if (buffer.length < size) return outOfBounds();
  return outOfRange("offset", `>= 0 and <= ${buffer.length - size}`, offset);
}

function checkOffset(buffer, offset, size) {
  if (
    typeof offset !== "number" ||
    buffer[offset] === undefined ||
    buffer[offset + size - 1] === undefined
  ) {
    throw refuseOffset(buffer, offset, size);
  }
}

function refuseValue(value, min, max, size) {
  const n = typeof min === "bigint" ? "n" : "";
  const limit = `2${n} ** ${size * 8 - (min < 0 ? 1 : 0)}${n}`;
  const range =
    size <= 4
      ? `>= ${min} and <= ${max}`
      : `>= ${min < 0 ? `-(${limit})` : `0${n}`} and < ${limit}`;
  return outOfRange("value", range, value);
}

function checkWrite(buffer, value, offset, size, min, max) {
  if (value > max || value < min) throw refuseValue(value, min, max, size);
  checkOffset(buffer, offset, size);
}

function read16(buffer, offset, isLittle) {
  checkOffset(buffer, offset, 2);
  return isLittle
    ? buffer[offset] | (buffer[offset + 1] << 8)
    : (buffer[offset] << 8) | buffer[offset + 1];
}

function read32(buffer, at, isLittle) {
  checkOffset(buffer, at, 4);
  return isLittle
    ? buffer[at] | (buffer[at + 1] << 8) | (buffer[at + 2] << 16) | (buffer[at + 3] << 24)
    : (buffer[at] << 24) | (buffer[at + 1] << 16) | (buffer[at + 2] << 8) | buffer[at + 3];
}

function write8(buffer, value, offset, min, max) {
  checkWrite(buffer, value, offset, 1, min, max);
  buffer[offset] = value;
  return offset + 1;
}

function write16(buffer, value, offset, min, max, isLittle) {
  checkWrite(buffer, value, offset, 2, min, max);
  buffer[offset + (isLittle ? 0 : 1)] = value;
  buffer[offset + (isLittle ? 1 : 0)] = value >> 8;
  return offset + 2;
}

function write32(buffer, value, offset, min, max, isLittle) {
  checkWrite(buffer, value, offset, 4, min, max);
  buffer[offset + (isLittle ? 0 : 3)] = value;
  buffer[offset + (isLittle ? 1 : 2)] = value >> 8;
  buffer[offset + (isLittle ? 2 : 1)] = value >> 16;
  buffer[offset + (isLittle ? 3 : 0)] = value >> 24;
  return offset + 4;
}

// These two keep the bytes in `scratch` in big-endian order, at its end.
function load(buffer, offset, size, isLittle) {
  checkOffset(buffer, offset, size);
  for (let i = 0; i < size; i++) scratchBytes[isLittle ? 7 - i : 8 - size + i] = buffer[offset + i];
  return scratch;
}

function store(buffer, offset, size, isLittle) {
  checkOffset(buffer, offset, size);
  for (let i = 0; i < size; i++) buffer[offset + i] = scratchBytes[isLittle ? 7 - i : 8 - size + i];
  return offset + size;
}

function checkWidth(size) {
  if (size >= 1 && size <= 6) return checkInteger(size, "byteLength");
  throw outOfRange("byteLength", ">= 1 and <= 6", checkNumber(size, "byteLength"));
}

function methodsOfOrder(order, isLittle) {
  function readAny(buffer, offset, size, isSigned) {
    const bits = load(buffer, offset, checkWidth(size), isLittle).getBigUint64(0);
    return Number(isSigned ? BigInt.asIntN(size * 8, bits) : BigInt.asUintN(size * 8, bits));
  }
  function writeAny(buffer, value, offset, size, isSigned) {
    const count = 2 ** (checkWidth(size) * 8);
    const min = isSigned ? -count / 2 : 0;
    checkWrite(buffer, value, offset, size, min, min + count - 1);
    scratch.setBigInt64(0, BigInt(Math.trunc(value) || 0));
    return store(buffer, offset, size, isLittle);
  }
  function writeBig(buffer, value, offset, min) {
    if (typeof value !== "bigint") throw invalidType("value", "bigint", value);
    checkWrite(buffer, value, offset, 8, min, min + 2n ** 64n - 1n);
    scratch.setBigInt64(0, value);
    return store(buffer, offset, 8, isLittle);
  }
  return {
    [`readFloat${order}`](offset = 0) {
      return load(this, offset, 4, isLittle).getFloat32(4);
    },
    [`readDouble${order}`](offset = 0) {
      return load(this, offset, 8, isLittle).getFloat64(0);
    },
    [`readBigInt64${order}`](offset = 0) {
      return load(this, offset, 8, isLittle).getBigInt64(0);
    },
    [`readBigUInt64${order}`](offset = 0) {
      return load(this, offset, 8, isLittle).getBigUint64(0);
    },
    [`readInt${order}`](offset, size) {
      return readAny(this, offset, size, true);
    },
    [`readUInt${order}`](offset, size) {
      return readAny(this, offset, size, false);
    },
    [`writeInt${order}`](value, offset, size) {
      return writeAny(this, +value, offset, size, true);
    },
    [`writeUInt${order}`](value, offset, size) {
      return writeAny(this, +value, offset, size, false);
    },
    [`writeBigInt64${order}`](value, offset = 0) {
      return writeBig(this, value, offset, -(2n ** 63n));
    },
    [`writeBigUInt64${order}`](value, offset = 0) {
      return writeBig(this, value, offset, 0n);
    },
    [`writeFloat${order}`](value, offset = 0) {
      scratch.setFloat32(4, value);
      return store(this, offset, 4, isLittle);
    },
    [`writeDouble${order}`](value, offset = 0) {
      scratch.setFloat64(0, value);
      return store(this, offset, 8, isLittle);
    },
  };
}

const methods = {
  readUInt8(offset = 0) {
    checkOffset(this, offset, 1);
    return this[offset];
  },
  readInt8(offset = 0) {
    checkOffset(this, offset, 1);
    return (this[offset] << 24) >> 24;
  },
  readUInt16LE(offset = 0) {
    return read16(this, offset, true);
  },
  readUInt16BE(offset = 0) {
    return read16(this, offset, false);
  },
  readInt16LE(offset = 0) {
    return (read16(this, offset, true) << 16) >> 16;
  },
  readInt16BE(offset = 0) {
    return (read16(this, offset, false) << 16) >> 16;
  },
  readUInt32LE(offset = 0) {
    return read32(this, offset, true) >>> 0;
  },
  readUInt32BE(offset = 0) {
    return read32(this, offset, false) >>> 0;
  },
  readInt32LE(offset = 0) {
    return read32(this, offset, true);
  },
  readInt32BE(offset = 0) {
    return read32(this, offset, false);
  },
  writeUInt8(value, offset = 0) {
    return write8(this, +value, offset, 0, 0xff);
  },
  writeInt8(value, offset = 0) {
    return write8(this, +value, offset, -0x80, 0x7f);
  },
  writeUInt16LE(value, offset = 0) {
    return write16(this, +value, offset, 0, 0xffff, true);
  },
  writeUInt16BE(value, offset = 0) {
    return write16(this, +value, offset, 0, 0xffff, false);
  },
  writeInt16LE(value, offset = 0) {
    return write16(this, +value, offset, -0x8000, 0x7fff, true);
  },
  writeInt16BE(value, offset = 0) {
    return write16(this, +value, offset, -0x8000, 0x7fff, false);
  },
  writeUInt32LE(value, offset = 0) {
    return write32(this, +value, offset, 0, 0xffffffff, true);
  },
  writeUInt32BE(value, offset = 0) {
    return write32(this, +value, offset, 0, 0xffffffff, false);
  },
  writeInt32LE(value, offset = 0) {
    return write32(this, +value, offset, -0x80000000, 0x7fffffff, true);
  },
  writeInt32BE(value, offset = 0) {
    return write32(this, +value, offset, -0x80000000, 0x7fffffff, false);
  },
};

exports.addNumberMethods = function (prototype, outOfBoundsError) {
  outOfBounds = outOfBoundsError;
  for (const group of [methods, methodsOfOrder("LE", true), methodsOfOrder("BE", false)]) {
    for (const name in group)
      prototype[name] = prototype[name.replace("UInt", "Uint")] = group[name];
  }
};
