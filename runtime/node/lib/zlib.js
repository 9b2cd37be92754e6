// zlib: the deflate, zlib and gzip formats, as functions and as streams.
const binding = require("binding/zlib");
const { Buffer } = require("buffer");
const { Transform, finished } = require("stream");
const {
  checkFunction,
  checkInteger,
  codedError,
  invalidType,
  outOfRange,
  STRING_OR_BYTES,
} = require("internal/errors");
const { inherit } = require("internal/properties");

const numbered = (names, first = 0) =>
  Object.fromEntries(names.split(" ").map((name, i) => [`Z_${name}`, first + i]));
const statuses = numbered(
  "VERSION_ERROR BUF_ERROR MEM_ERROR DATA_ERROR STREAM_ERROR ERRNO OK STREAM_END NEED_DICT",
  -6,
);
const constants = Object.freeze({
  __proto__: null,
  ...statuses,
  ...numbered("NO_FLUSH PARTIAL_FLUSH SYNC_FLUSH FULL_FLUSH FINISH BLOCK"),
  ...numbered("DEFAULT_STRATEGY FILTERED HUFFMAN_ONLY RLE FIXED"),
  ...numbered("DEFAULT_COMPRESSION NO_COMPRESSION BEST_SPEED", -1),
  Z_BEST_COMPRESSION: 9,
  Z_MIN_WINDOWBITS: 8,
  Z_MAX_WINDOWBITS: 15,
  Z_DEFAULT_WINDOWBITS: 15,
  Z_MIN_CHUNK: 64,
  Z_MAX_CHUNK: Infinity,
  Z_DEFAULT_CHUNK: 16384,
  Z_MIN_MEMLEVEL: 1,
  Z_MAX_MEMLEVEL: 9,
  Z_DEFAULT_MEMLEVEL: 8,
  Z_MIN_LEVEL: -1,
  Z_MAX_LEVEL: 9,
  Z_DEFAULT_LEVEL: -1,
});
const { Z_BUF_ERROR, Z_FINISH, Z_FULL_FLUSH, Z_NEED_DICT, Z_NO_FLUSH, Z_STREAM_END } = constants;
const codes = {
  ...statuses,
  ...Object.fromEntries(Object.entries(statuses).map(([name, number]) => [number, name])),
};

// `header` is what zlib wants added to the window's size, or -1 for none.
const FORMATS = {
  Deflate: { isCompressing: true, header: 0 },
  Inflate: { isCompressing: false, header: 0 },
  Gzip: { isCompressing: true, header: 16 },
  Gunzip: { isCompressing: false, header: 16 },
  DeflateRaw: { isCompressing: true, header: -1 },
  InflateRaw: { isCompressing: false, header: -1 },
  Unzip: { isCompressing: false, header: 32 },
};

const zlibError = (errno, message) =>
  Object.assign(new Error(message), { errno, code: codes[errno] });

class Codec {
  #format;
  #memory;
  #dictionary;
  #hasEnded = false;
  consumed = 0;

  constructor(format, options) {
    function option(name, fallback, min, max) {
      const value = options[name] ?? fallback;
      if (value < min || value > max)
        throw outOfRange(`options.${name}`, `>= ${min} and <= ${max}`, value);
      return checkInteger(value, `options.${name}`);
    }
    const bits = Math.max(option("windowBits", 15, format.isCompressing ? 8 : 0, 15) || 15, 9);
    const tuning = [
      option("level", -1, -1, 9),
      option("memLevel", 8, 1, 9),
      option("strategy", 0, 0, 4),
    ];
    this.#format = format;
    this.#memory = binding.create(
      format.isCompressing,
      format.header < 0 ? -bits : bits + format.header,
      ...tuning,
    );
    this.#dictionary = options.dictionary;
    this.reset();
  }

  reset() {
    binding.reset(this.#memory);
    this.#hasEnded = false;
    if (this.#dictionary && (this.#format.isCompressing || this.#format.header < 0))
      binding.setDictionary(this.#memory, this.#dictionary);
  }

  // Yields the output in pieces of about `pieceSize` bytes.
  *run(input, flush, pieceSize) {
    for (;;) {
      if (this.#hasEnded) {
        // Members of gzip may follow one another. Anything else after the end is ignored.
        if (this.#format.isCompressing || this.#format.header < 16 || !input[0]) return;
        this.reset();
      }
      const { output, consumed, status, isFull, message } = binding.run(
        this.#memory,
        input,
        flush,
        pieceSize,
      );
      this.consumed += consumed;
      this.#hasEnded = status === Z_STREAM_END;
      input = input.subarray(consumed);
      if (output.length > 0) yield output;
      if (status === Z_NEED_DICT) {
        if (!this.#dictionary) throw zlibError(status, "Missing dictionary");
        if (!binding.setDictionary(this.#memory, this.#dictionary))
          throw zlibError(status, "Bad dictionary");
      } else if (status < 0 && status !== Z_BUF_ERROR) {
        throw zlibError(status, message || "zlib error");
      } else if (!this.#hasEnded && !isFull) {
        if (flush === Z_FINISH) throw zlibError(Z_BUF_ERROR, "unexpected end of file");
        return;
      }
    }
  }
}

function toBytes(data) {
  if (ArrayBuffer.isView(data)) return Buffer.from(data.buffer, data.byteOffset, data.byteLength);
  if (typeof data === "string" || data instanceof ArrayBuffer) return Buffer.from(data);
  throw invalidType(
    "buffer",
    "of type string or an instance of Buffer, TypedArray, DataView, or ArrayBuffer",
    data,
  );
}

function convert(format, bytes, options = {}) {
  const { finishFlush = Z_FINISH, maxOutputLength = Infinity } = options;
  const pieces = [];
  let length = 0;
  for (const piece of new Codec(format, options).run(bytes, finishFlush, maxOutputLength)) {
    if ((length += piece.length) > maxOutputLength) {
      throw codedError(
        RangeError,
        "ERR_BUFFER_TOO_LARGE",
        `Cannot create a Buffer larger than ${maxOutputLength} bytes`,
      );
    }
    pieces.push(piece);
  }
  return pieces.length === 1 ? pieces[0] : Buffer.concat(pieces);
}

const work = Symbol("work");
// An empty chunk that carries this asks for a flush of that kind.
const flushKind = Symbol("flushKind");

function Zlib(format, options = {}) {
  Transform.call(this, { ...options, flush: undefined, encoding: null, objectMode: false });
  this[work] = { codec: new Codec(format, options), options, resume: null };
  this._handle = { close() {} };
}

// Pushes pieces for as long as the reader keeps up, so that a small input cannot flood the heap.
function pump(stream, chunk, flush, callback) {
  const own = stream[work];
  const pieces = own.codec.run(chunk, flush, own.options.chunkSize ?? constants.Z_DEFAULT_CHUNK);
  setImmediate(function step() {
    while (!stream.destroyed) {
      let piece;
      try {
        piece = pieces.next();
      } catch (error) {
        return callback(error);
      }
      if (piece.done) return callback();
      if (!stream.push(piece.value) && stream.readableLength > 16 * stream.readableHighWaterMark)
        return void (own.resume = step);
    }
    return callback();
  });
}

inherit(Zlib, Transform, {
  _transform(chunk, encoding, callback) {
    pump(this, chunk, chunk[flushKind] ?? this[work].options.flush ?? Z_NO_FLUSH, callback);
  },
  _flush(callback) {
    const { codec, options } = this[work];
    // To expand nothing at all is not an error in a stream.
    if (codec.consumed === 0 && !this[work].isCompressing) callback();
    else pump(this, Buffer.alloc(0), options.finishFlush ?? Z_FINISH, callback);
  },
  _read(size) {
    const { resume } = this[work];
    this[work].resume = null;
    if (resume) setImmediate(resume);
    Transform.prototype._read.call(this, size);
  },
  // This and `_handle` are private in Node, but the tar package works through them.
  _processChunk(chunk, flush) {
    return Buffer.concat([...this[work].codec.run(chunk, flush, Infinity)]);
  },
  flush(kind, callback) {
    if (typeof kind !== "number") [kind, callback] = [Z_FULL_FLUSH, kind ?? callback];
    if (!this.writableEnded)
      this.write(Object.assign(Buffer.alloc(0), { [flushKind]: kind }), callback);
    else if (callback) finished(this, { readable: false }, () => callback());
  },
  reset() {
    this[work].codec.reset();
  },
  close(callback) {
    if (callback) finished(this, callback);
    this.destroy();
  },
  get bytesWritten() {
    return this[work].codec.consumed;
  },
});

for (const [name, format] of Object.entries(FORMATS)) {
  const Class = {
    [name]: function (options) {
      if (!(this instanceof Class)) return new Class(options);
      Zlib.call(this, format, options ?? {});
      this[work].isCompressing = format.isCompressing;
    },
  }[name];
  inherit(Class, Zlib);
  const method = name[0].toLowerCase() + name.slice(1);
  exports[name] = Class;
  exports[`create${name}`] = (options) => new Class(options);
  exports[`${method}Sync`] = (data, options) => convert(format, toBytes(data), options ?? {});
  exports[method] = (data, options, callback) => {
    if (typeof options === "function") [options, callback] = [{}, options];
    checkFunction(callback, "callback");
    const bytes = toBytes(data);
    setImmediate(() => {
      let output;
      try {
        output = convert(format, bytes, options ?? {});
      } catch (error) {
        return callback(error);
      }
      return callback(null, output);
    });
  };
}

exports.crc32 = function (data, previous = 0) {
  if (typeof data !== "string" && !ArrayBuffer.isView(data))
    throw invalidType("data", STRING_OR_BYTES, data);
  return binding.crc32(toBytes(data), checkInteger(previous, "value", 0, 2 ** 32 - 1));
};
Object.assign(exports, constants, { constants, codes: Object.freeze(codes) });
