const buffer = require("node:buffer");
const { StringDecoder } = require("node:string_decoder");
const { show, showAsync } = require("./show");

const text = "héllo €𝄞\ud800";
const encodings = [
  "utf8",
  "UTF-16LE",
  "ucs2",
  "latin1",
  "binary",
  "ascii",
  "base64",
  "base64url",
  "hex",
];
const counting = () => Buffer.from([1, 2, 3, 4, 0xf5, 0xf6, 0xf7, 0xf8]);
const readers = Object.keys(Buffer.prototype)
  .filter((name) => /^read.*(\d|Float|Double)/.test(name))
  .sort();
const inPieces = (decoder, bytes, decode) =>
  [...bytes].map((byte) => decode(decoder, Buffer.of(byte)));

show(
  () => encodings.map((encoding) => Buffer.from(text, encoding)),
  () => encodings.map((encoding) => Buffer.from(text).toString(encoding)),
  () => ["utf8", "utf16le", "latin1"].map((encoding) => Buffer.byteLength(text, encoding)),
  () =>
    ["QQ", "QUI=", "Q U\nJD", "QQ==QQ==", "-_+/", "Q"].map((digits) =>
      Buffer.from(digits, "base64"),
    ),
  () => ["", "a", "ab", "abc", "abcd"].map((s) => Buffer.from(s).toString("base64")),
  () => [Buffer.from("1g2a", "hex"), Buffer.from("abc", "hex")],
  () => Buffer.from([0xe2, 0x82, 0x41, 0xff, 0xf0, 0x9d]).toString(),
  () => [
    Buffer.from([257, -1, "3"]),
    Buffer.from(new Uint16Array([256, 257])),
    Buffer.from(new String("a")),
  ],
  () => Buffer.from(JSON.parse(JSON.stringify(counting()))),
  () => Buffer.from(new Uint8Array([1, 2, 3]).buffer, 1, 1),
  () => Buffer.from(new ArrayBuffer(2), 3),
  () => Buffer.from(5),
  () => Buffer.from(undefined),
  () => Buffer.from("a", "morse"),
  () => Buffer.alloc(-1),
  () => Buffer.alloc("1"),
  () => [
    Buffer.alloc(5, "ab"),
    Buffer.alloc(3, 257),
    Buffer.alloc(3, "QQ==", "base64"),
    Buffer.alloc(0),
  ],
  () => counting().fill("é", 1, 6),
  () => Buffer.alloc(52),
  () => [
    Buffer.concat([counting(), new Uint8Array(1)]),
    Buffer.concat([counting()], 2),
    Buffer.concat([Buffer.of(1)], 3),
  ],
  () => Buffer.concat(["a"]),
  () => [
    counting().slice(-3),
    counting().subarray(2, -4),
    counting().slice(5, 2),
    counting().map((x) => x + 1),
  ],
  () => ((b) => (b.slice(1).fill(0), b))(counting()),
  () =>
    ((b) => [b.write("a€€", 2), b, b.write("ffff", 7, "hex"), b.write("abc", 0, 1)])(counting()),
  () => counting().write("a", 9),
  () => ((b) => [b.copy(b, 1, 0, 4), b, b.copy(Buffer.alloc(2))])(counting()),
  () => [
    counting().toString("hex", 2, 4),
    counting().toString("hex", -1, 100),
    counting().latin1Slice(4, 5),
  ],
  () =>
    ((b) => [
      b.indexOf("b"),
      b.indexOf("b", 2),
      b.lastIndexOf("ab"),
      b.indexOf(99),
      b.indexOf("b", -2),
      b.indexOf(""),
      b.includes("x"),
      b.lastIndexOf(97, 2),
    ])(Buffer.from("abcabc")),
  () => [
    Buffer.compare(Buffer.of(1), Buffer.of(1, 0)),
    Buffer.of(255).compare(Buffer.of(1)),
    counting().equals(counting()),
    counting().compare(Buffer.of(2), 0, 1, 1, 2),
  ],
  () => readers.map((name) => `${name} ${counting()[name]()}`),
  () =>
    readers.filter((name) =>
      ((b) =>
        b[name.replace("read", "write")](counting()[name]()) &&
        !counting()
          .subarray(0, b.indexOf(0))
          .equals(b.subarray(0, b.indexOf(0))))(Buffer.alloc(9)),
    ),
  () => [
    counting().readIntLE(2, 3),
    counting().readUIntBE(2, 6),
    ((b) => [b.writeIntBE(-2, 1, 5), b])(counting()),
  ],
  () => counting().readUInt32LE(5),
  () => counting().readUInt8(1.5),
  () => Buffer.alloc(1).readInt16BE(),
  () => counting().writeInt8(128),
  () => counting().writeUInt32BE(2 ** 40),
  () => counting().writeBigInt64BE(2n ** 63n),
  () => [counting().swap16(), counting().swap32(), counting().swap64()],
  () => Buffer.alloc(3).swap16(),
  () => [
    Buffer.isBuffer(new Uint8Array()),
    counting() instanceof Uint8Array,
    Buffer.isEncoding("UTF8"),
    Buffer.isEncoding(""),
  ],
  () => [
    buffer.isUtf8(Buffer.from(text)),
    buffer.isUtf8(Buffer.of(0xc0, 0x80)),
    buffer.isAscii(counting()),
  ],
  () => buffer.transcode(Buffer.from("é€"), "utf8", "latin1"),
  () => [btoa("é\0"), atob(" 6Q A= "), atob("")],
  () => btoa("€"),
  () => atob("A"),
  () => atob("*"),
  ...["utf8", "utf16le", "base64"].map(
    (encoding) => () =>
      ((decoder) => [
        inPieces(decoder, Buffer.from("a€𝄞€").subarray(0, 10), (d, b) => d.write(b)).join(""),
        decoder.end(),
      ])(new StringDecoder(encoding)),
  ),
  () => new StringDecoder("nope"),
  () => [new TextEncoder().encode(text), new TextEncoder().encodeInto("a€€", new Uint8Array(5))],
  () =>
    inPieces(new TextDecoder(), Buffer.from("\ufeffa€\ufeff"), (d, b) =>
      d.decode(b, { stream: true }),
    ),
  () => [
    new TextDecoder("utf-16be").decode(Buffer.of(0x20, 0xac, 1)),
    new TextDecoder("utf-8", { ignoreBOM: true }).decode(Buffer.from("\ufeff").buffer.slice(0, 0)),
  ],
  () => [
    new TextDecoder("latin1").decode(Buffer.of(0x80, 0xe9)),
    new TextDecoder("ascii").encoding,
  ],
  () => new TextDecoder("utf-8", { fatal: true }).decode(Buffer.of(0xff)),
  () => new TextDecoder("klingon"),
);
showAsync(
  () => new Blob(["a€", counting().subarray(0, 1)], { type: "Text/Plain" }),
  () => new Blob(["a€", new Blob(["b"])]).slice(1).text(),
);
