// Texts and arrays long enough for the widest vectors, with something odd at each place of two such blocks.
const { isAscii } = require("node:buffer");
const { createHash } = require("node:crypto");

function report(name, produce) {
  const hash = createHash("md5");
  produce((value) => hash.update(value instanceof Uint8Array ? value : Buffer.from(`${value};`, "utf16le")));
  console.log(name, hash.digest("hex"));
}
function eachPlace(filler, visit) {
  for (let before = 0; before < 132; before++) {
    const fill = (count) => filler.repeat(count).slice(0, count).toWellFormed();
    for (const after of [before % 3, 140 + (before % 5)]) visit(fill(before), fill(after));
  }
}
const FILLERS = ["a", "é", "abcdé", "aλ", "日", "a日λ", "a😀"];

for (const odd of ["\x80", "\xff", "\u07ff", "\u0800", "\u{10ffff}", "\ud800", "\udc00\ud800"]) {
  report(`encode ${escape(odd)}`, (add) => {
    for (const filler of FILLERS) {
      eachPlace(filler, (before, after) => {
        const text = before + odd + after;
        const bytes = Buffer.from(text);
        const room = Buffer.alloc(bytes.length + 130, 1);
        add(`${bytes} ${isAscii(bytes)} ${room.write(text, 1)}`);
        add(room);
      });
    }
  });
}

for (const odd of "80 c1bf c3 c3a9a9 e09f80 e697 eda080 f09f98 f4908080 ff".split(" ")) {
  report(`decode ${odd}`, (add) => {
    const middle = Buffer.from(odd, "hex");
    for (const filler of FILLERS)
      eachPlace(filler, (before, after) => add(`${Buffer.concat([Buffer.from(before), middle, Buffer.from(after)])}`));
  });
}

const bytes = Buffer.from(Array.from({ length: 150 }, (_, i) => i * 167));
for (const encoding of ["base64", "base64url", "hex"]) {
  const text = bytes.toString(encoding);
  const change = (place, code) => text.slice(0, place) + String.fromCharCode(code) + text.slice(place + 1);
  const decode = (add, changed) => {
    const room = new Uint8Array(160).fill(1);
    add(Buffer.from(changed, encoding));
    try {
      add((encoding === "hex" ? room.setFromHex(changed) : room.setFromBase64(changed, { alphabet: encoding })).read);
      add(room);
    } catch (error) {
      add(error.name);
    }
  };
  report(`${encoding} with each character`, (add) => {
    for (let code = 0; code < 256; code++) if (code !== 61) decode(add, change((code * 7) % 128, code));
  });
  report(`${encoding} broken at each place`, (add) => {
    for (let place = 0; place < text.length; place++) for (const code of [32, 42, 0xc1]) decode(add, change(place, code));
  });
}

for (const filler of ["ab", "nxxe", "λb", "\u016e\u0165"]) {
  report(`search in ${escape(filler)}`, (add) => {
    for (const wanted of ["z", "ne", "nine", "néλ", `n${"i".repeat(70)}e`]) {
      eachPlace(filler, (before, after) => {
        const text = before + wanted + after;
        add([text.indexOf(wanted), text.indexOf(wanted, 5), text.slice(0, -after.length - 1).includes(wanted)]);
        add([(before + after).indexOf(wanted), text.split(wanted).length, Buffer.from(text).indexOf(wanted)]);
      });
    }
  });
}

report("search among elements", (add) => {
  for (let length = 0; length < 140; length++) {
    const all = Array.from({ length }, (_, i) => i);
    add(all.map((i) => all.indexOf(i) + all.indexOf(i, 3) + all.includes(i, -50)));
    // What was popped is still in memory, past the end.
    add(all.indexOf(all.pop()));
  }
});
