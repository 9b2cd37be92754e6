// crypto: hashes and randomness.
const binding = require("binding/hash");
const { Buffer } = require("buffer");
const errors = require("internal/errors");
const { defineHidden, defineLazy, inherit } = require("internal/properties");

const { checkFunction, checkInteger, checkString, codedError, invalidType } = errors;
const state = Symbol("state");

function findDigest(algorithm) {
  const name = algorithm
    .toLowerCase()
    .replace(/^rsa-|-/g, "")
    .replace(/^(rmd160|ripemd)$/, "ripemd160");
  return binding.digests.find((digest) => digest.name === name);
}

function requireDigest(algorithm) {
  const digest = findDigest(checkString(algorithm, "digest"));
  if (!digest)
    throw codedError(TypeError, "ERR_CRYPTO_INVALID_DIGEST", `Invalid digest: ${algorithm}`);
  return digest;
}

function checkData(data, name) {
  if (typeof data === "string" || ArrayBuffer.isView(data)) return data;
  throw invalidType(name, errors.STRING_OR_BYTES, data);
}

const toBytes = (data, name) =>
  ArrayBuffer.isView(data)
    ? Buffer.from(data.buffer, data.byteOffset, data.byteLength)
    : Buffer.from(data instanceof ArrayBuffer ? data : checkData(data, name));
const encodeAs = (bytes, encoding) =>
  Buffer.isEncoding(encoding) ? bytes.toString(encoding) : bytes;

function startWith(digest, data) {
  const context = binding.start(digest.index);
  binding.update(context, data);
  return context;
}

function finishWith(context, data) {
  const copy = Buffer.from(context);
  binding.update(copy, data);
  return binding.finish(copy);
}

// The inner and outer contexts of RFC 2104.
function keyedContexts(digest, key) {
  const block = Buffer.alloc(digest.blockSize);
  block.set(key.length > block.length ? binding.finish(startWith(digest, key)) : key);
  return [0x36, 0x5c].map((mask) =>
    startWith(
      digest,
      block.map((byte) => byte ^ mask),
    ),
  );
}

function unfinishedState(hash) {
  if (hash[state].result)
    throw codedError(Error, "ERR_CRYPTO_HASH_FINALIZED", "Digest already called");
  return hash[state];
}

// A hash is also a Transform. Few are used as one, so it is set up as one only when that shows.
function Digester() {}
for (const key of ["_readableState", "_writableState", "_events"]) {
  Object.defineProperty(Digester.prototype, key, {
    configurable: true,
    get() {
      if (!Object.hasOwn(this, state)) return undefined;
      this._events = undefined;
      require("stream").Transform.call(this);
      return this[key];
    },
    set(value) {
      defineHidden(this, key, value);
    },
  });
}

// Programs that want only randomness never load the streams.
function initialize(hash, inner, outer) {
  if (Object.getPrototypeOf(Digester) === Function.prototype)
    inherit(Digester, require("stream").Transform);
  hash[state] = { inner, outer, result: null };
}

Object.assign(Digester.prototype, {
  update(data, encoding) {
    const isEncoded = typeof checkData(data, "data") === "string" && Buffer.isEncoding(encoding);
    binding.update(unfinishedState(this).inner, isEncoded ? Buffer.from(data, encoding) : data);
    return this;
  },
  digest(encoding) {
    const own = unfinishedState(this);
    const inner = binding.finish(own.inner);
    own.result = own.outer ? finishWith(own.outer, inner) : inner;
    return encodeAs(own.result, encoding);
  },
  _transform(chunk, encoding, callback) {
    this.update(chunk, encoding);
    callback();
  },
  _flush(callback) {
    const own = this[state];
    callback(null, own.result ?? this.digest());
    // `digest` may still be called once.
    own.result = null;
  },
});

function Hash(algorithm) {
  if (!(this instanceof Hash)) return new Hash(algorithm);
  const digest = algorithm instanceof Hash || findDigest(checkString(algorithm, "algorithm"));
  if (!digest) throw new Error("Digest method not supported");
  const inner =
    algorithm instanceof Hash
      ? Buffer.from(unfinishedState(algorithm).inner)
      : binding.start(digest.index);
  initialize(this, inner, null);
}
inherit(Hash, Digester, {
  copy() {
    return new Hash(this);
  },
});

function Hmac(algorithm, key) {
  if (!(this instanceof Hmac)) return new Hmac(algorithm, key);
  const [inner, outer] = keyedContexts(requireDigest(algorithm), toBytes(key, "key"));
  initialize(this, inner, outer);
}
inherit(Hmac, Digester);

function pbkdf2Sync(password, salt, iterations, length, algorithm) {
  checkInteger(iterations, "iterations", 1, 2 ** 31 - 1);
  const [inner, outer] = keyedContexts(requireDigest(algorithm), toBytes(password, "password"));
  const sign = (data) => finishWith(outer, finishWith(inner, data));
  const key = Buffer.alloc(checkInteger(length, "keylen", 0, 2 ** 31 - 1));
  const seed = Buffer.concat([toBytes(salt, "salt"), Buffer.alloc(4)]);
  for (let at = 0, index = 1; at < length; index++) {
    seed.writeUInt32BE(index, seed.length - 4);
    const block = sign(seed);
    for (let round = 1, last = block; round < iterations; round++) {
      last = sign(last);
      for (let i = 0; i < block.length; i++) block[i] ^= last[i];
    }
    at += block.copy(key, at);
  }
  return key;
}

function randomFillSync(target, offset = 0, size = undefined) {
  if (typeof target === "string")
    throw invalidType("buf", "an instance of ArrayBuffer or ArrayBufferView", target);
  const unit = target?.BYTES_PER_ELEMENT ?? 1;
  const bytes = toBytes(target, "buf");
  const start = checkInteger(offset * unit, "offset", 0, bytes.length);
  binding.fillRandomly(
    bytes.subarray(
      start,
      size === undefined
        ? undefined
        : start + checkInteger(size * unit, "size", 0, bytes.length - start),
    ),
  );
  return target;
}

// Small requests share one system call.
const pool = Buffer.alloc(1024);
let poolUsed = pool.length;

function takeRandom(size) {
  if (poolUsed + size > pool.length) [poolUsed] = [0, randomFillSync(pool)];
  return pool.subarray(poolUsed, (poolUsed += size));
}

function randomInt(min, max) {
  if (max === undefined) [min, max] = [0, min];
  for (const [name, value] of Object.entries({ min, max })) {
    if (!Number.isSafeInteger(value)) throw invalidType(name, "a safe integer", value);
  }
  if (max <= min) throw errors.outOfRange("max", `greater than the value of "min" (${min})`, max);
  const range = checkInteger(max - min, "max - min", 1, 2 ** 48 - 1);
  // Values past the last whole multiple of the range would favour its start.
  for (;;) {
    const value = takeRandom(6).readUIntBE(0, 6);
    if (value < 2 ** 48 - (2 ** 48 % range)) return min + (value % range);
  }
}

function randomUUID() {
  const bytes = takeRandom(16);
  bytes[6] = (bytes[6] & 0x0f) | 0x40;
  bytes[8] = (bytes[8] & 0x3f) | 0x80;
  return bytes.toString("hex").replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

function timingSafeEqual(first, second) {
  const [a, b] = [toBytes(first, "buf1"), toBytes(second, "buf2")];
  if (a.length !== b.length) {
    throw codedError(
      RangeError,
      "ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH",
      "Input buffers must have the same byte length",
    );
  }
  return a.reduce((difference, byte, i) => difference | (byte ^ b[i]), 0) === 0;
}

// The work is done at once, and a callback gets its result in a later round of the loop.
const withCallback =
  (work, isRequired) =>
  (...args) => {
    if (!isRequired && typeof args.at(-1) !== "function") return work(...args);
    const callback = checkFunction(args.pop(), "callback");
    return void setImmediate(callback, null, work(...args));
  };
const randomBytes = withCallback((size) =>
  randomFillSync(Buffer.alloc(checkInteger(size, "size", 0, 2 ** 31 - 1))),
);

Object.assign(exports, {
  createHash: (algorithm) => new Hash(algorithm),
  createHmac: (algorithm, key) => new Hmac(algorithm, key),
  getFips: () => 0,
  getHashes: () => binding.digests.map((digest) => digest.name),
  getRandomValues: (array) => exports.webcrypto.getRandomValues(array),
  hash: (algorithm, data, options = "hex") =>
    new Hash(algorithm).update(data).digest(options.outputEncoding ?? options),
  Hash,
  Hmac,
  pbkdf2: withCallback(pbkdf2Sync, true),
  pbkdf2Sync,
  pseudoRandomBytes: randomBytes,
  randomBytes,
  randomFill: withCallback(randomFillSync, true),
  randomFillSync,
  randomInt: withCallback(randomInt),
  randomUUID,
  timingSafeEqual,
  constants: Object.create(null),
});
defineLazy(exports, "internal/web_crypto", "subtle webcrypto");
