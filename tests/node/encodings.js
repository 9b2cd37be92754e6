// Text to bytes and back, with each odd character or byte at each place in and around a block.
const { createHash } = require("node:crypto");

function report(name, produce) {
  const hash = createHash("md5");
  produce((value) => hash.update(typeof value === "string" ? Buffer.from(`${value};`, "utf16le") : value));
  console.log(name, hash.digest("hex"));
}
function eachPlace(filler, odd, visit) {
  for (let before = 0; before < 36; before++)
    for (const after of [0, 1, 15, 40]) visit(filler.repeat(before), odd, filler.repeat(after));
}
const FILLERS = ["a", "é", "aé", "λ", "日", "a日λ", "😀"];

for (const odd of ["\x7f", "\x80", "\xff", "\u07ff", "\u0800", "\ud7ff", "\uffff", "\u{10ffff}", "\ud800", "\udc00\ud800"]) {
  report(`encode ${escape(odd)}`, (add) => {
    for (const filler of FILLERS) {
      eachPlace(filler, odd, (...parts) => {
        const text = parts.join("");
        const room = Buffer.alloc(70, 1);
        add(Buffer.from(text));
        add(new TextEncoder().encode(text));
        add(`${Buffer.from(text)} ${Buffer.byteLength(text)} ${room.write(text, 3)}`);
        add(room);
      });
    }
  });
}

for (const odd of "80 c080 c1bf c3 c3c3 c3a9a9 e09f80 e697 e6 eda080 f08f8080 f09f98 f4908080 f8 ff".split(" ")) {
  report(`decode ${odd}`, (add) => {
    for (const filler of FILLERS) {
      eachPlace(filler, Buffer.from(odd, "hex"), (...parts) =>
        add(Buffer.concat(parts.map((part) => Buffer.from(part))).toString()));
    }
  });
}

const bytes = Buffer.from(Array.from({ length: 300 }, (_, i) => i * 167));
for (const encoding of ["base64", "base64url", "hex"]) {
  report(`${encoding} of each length`, (add) => {
    for (let length = 0; length <= bytes.length; length++) {
      const text = bytes.toString(encoding, 0, length);
      const room = Buffer.alloc(100, 1);
      add(`${text} ${Buffer.byteLength(text, encoding)} ${room.write(text, encoding)}`);
      add(Buffer.concat([room, Buffer.from(text, encoding)]));
    }
  });
  report(`${encoding} with each character`, (add) => {
    const text = bytes.toString(encoding, 0, 45);
    const fromText = (changed) =>
      encoding === "hex" ? Uint8Array.fromHex(changed) : Uint8Array.fromBase64(changed, { alphabet: encoding });
    for (let code = 0; code < 256; code++) {
      for (const place of [0, 7, 16, 31, 44]) {
        const changed = text.slice(0, place) + String.fromCharCode(code) + text.slice(place + 1);
        if (code !== 61) add(Buffer.from(changed, encoding));
        try { add(fromText(changed)); } catch (error) { add(error.name); }
      }
    }
  });
}
console.log(Buffer.from(bytes.toString("base64").replace(/.{76}/g, "$&\r\n"), "base64").equals(bytes));
console.log(Buffer.concat([bytes.subarray(0, 3), new Uint8Array(0), Uint8Array.of(7), bytes.subarray(9, 29)]));
// Every length around the blocks of base64, whole and with a stray character.
{
  let sum = 0;
  for (let length = 0; length < 130; length++) {
    const bytes = Buffer.from(Array.from({ length }, (_, i) => i * 73 + length * 5));
    for (const encoding of ["base64", "base64url"]) {
      const text = bytes.toString(encoding);
      for (const code of Buffer.from(text)) sum = (sum * 31 + code) | 0;
      for (const given of [text, `${text.slice(0, length)}\n${text.slice(length)}`])
        if (!Buffer.from(given, encoding).equals(bytes)) console.log("differs", length, encoding);
    }
  }
  console.log(sum);
}
