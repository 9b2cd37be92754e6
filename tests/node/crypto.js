const crypto = require("node:crypto");
const { Readable, Transform } = require("node:stream");
const { text } = require("node:stream/consumers");
const zlib = require("node:zlib");
const { promisify } = require("node:util");
const { show, showAsync } = require("./show");

const { createHash, createHmac } = crypto;
const long = "the quick brown fox ".repeat(100_000);
show(
  () =>
    ["md5", "sha1", "SHA224", "sha-256", "sha384", "RSA-SHA512", "ripemd160"].map((name) =>
      createHash(name).update("é").update(Buffer.from(long)).digest("base64url"),
    ),
  () =>
    ((hash) => [
      hash.copy().update("62", "hex").digest("hex"),
      hash.digest(),
      crypto.hash("md5", "ab"),
    ])(createHash("md5").update("a")),
  () =>
    ["key", long, Buffer.alloc(0)].map((key) =>
      createHmac("sha256", key).update("data").digest("hex"),
    ),
  () => crypto.pbkdf2Sync("password", "salt", 3, 25, "sha1"),
  () => ((hash) => (hash.digest(), hash.update("a")))(createHash("md5")),
  () => createHash("nope"),
  () => createHmac("nope", ""),
  () => createHash("md5").update(1),
  () => [
    crypto.randomBytes(9).length,
    crypto.randomBytes(16).equals(crypto.randomBytes(16)),
    /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/.test(crypto.randomUUID()),
  ],
  () => [...new Set(Array.from({ length: 500 }, () => crypto.randomInt(-1, 2)))].sort(),
  () => crypto.randomFillSync(new Uint32Array(6), 1, 4).map((n, i) => (i % 5 ? 1 : n)),
  () => globalThis.crypto.getRandomValues(new Float32Array(1)),
  () => [
    crypto.timingSafeEqual(Buffer.of(1), Buffer.of(1)),
    crypto.timingSafeEqual(Buffer.of(1), Buffer.of(2)),
  ],
  () =>
    [
      ["gzip", "gunzip"],
      ["deflate", "inflate"],
      ["deflateRaw", "inflateRaw"],
      ["gzip", "unzip"],
      ["deflate", "unzip"],
    ].map(
      ([pack, unpack]) =>
        zlib[`${unpack}Sync`](zlib[`${pack}Sync`](long, { level: 9, memLevel: 9 })).toString() ===
        long,
    ),
  () => [zlib.gzipSync("a"), zlib.deflateSync(""), zlib.crc32("abc"), zlib.crc32("", 5)],
  () => zlib.gunzipSync(Buffer.concat([zlib.gzipSync("a"), zlib.gzipSync("b"), Buffer.alloc(3)])),
  () =>
    zlib.inflateSync(zlib.deflateSync("abcabc", { dictionary: Buffer.from("abc") }), {
      dictionary: Buffer.from("abc"),
    }),
  () => zlib.createGunzip()._processChunk(zlib.gzipSync("a"), zlib.constants.Z_FINISH),
  () => zlib.gunzipSync("not gzip"),
  () => zlib.gunzipSync(zlib.gzipSync(long).subarray(0, 50)),
  () => zlib.inflateSync(zlib.deflateSync(long), { maxOutputLength: 10 }),
  () => zlib.gzipSync("", { level: 10 }),
);
showAsync(
  () =>
    ((hash) =>
      text(Readable.from(["a", "b"]).pipe(hash.setEncoding("hex"))).then((hex) => [
        hex,
        hash instanceof Transform,
      ]))(createHash("sha1")),
  () => ((hash) => (hash.write("a"), hash.end(), hash.read()))(createHash("md5")),
  () => globalThis.crypto.subtle.digest("SHA-1", Buffer.from("a")),
  () => promisify(crypto.randomBytes)(3).then((bytes) => bytes.length),
  async () => `${await promisify(zlib.gunzip)(await promisify(zlib.gzip)("text"))}`,
  async () =>
    (await text(Readable.from([long, long]).pipe(zlib.createGzip()).pipe(zlib.createGunzip()))) ===
    long + long,
  () => text(zlib.createInflate().end("rubbish")),
  () =>
    new Promise((resolve) =>
      ((packer) => (packer.write("a"), packer.flush(() => resolve(packer.read()))))(
        zlib.createDeflateRaw(),
      ),
    ),
);
