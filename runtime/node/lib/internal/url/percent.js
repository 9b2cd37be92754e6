// Percent-encoding, with the sets of the URL Standard.
const { decode, encode } = require("binding/buffer");

const UTF8 = 0;
const escapeByte = (byte) => `%${byte < 16 ? "0" : ""}${byte.toString(16).toUpperCase()}`;
const escapeCharacter = (text) =>
  text.charCodeAt(0) < 0x80
    ? escapeByte(text.charCodeAt(0))
    : encodeURIComponent(text.toWellFormed());

// An encoder of all that is not printable ASCII, and of `others`, which are written as in a character class.
function encoderOf(others) {
  const pattern = new RegExp(`[^ -~]${others && `|[${others}]`}`, "gu");
  return (text) => text.replace(pattern, escapeCharacter);
}

// Never throws: what is not an escape stays, and what is not UTF-8 becomes U+FFFD.
function percentDecode(text) {
  const HEX = 6;
  return text.replace(/(?:%[\da-f]{2})+/gi, (run) =>
    decode(encode(run.replaceAll("%", ""), HEX), UTF8, 0, Infinity),
  );
}

module.exports = {
  encodeControls: encoderOf(""),
  encodeFragment: encoderOf(' "<>`'),
  encodeQuery: encoderOf(' "#<>'),
  encodeSpecialQuery: encoderOf(" \"#<>'"),
  encodePath: encoderOf(' "#<>?^`{}'),
  encodeUserInfo: encoderOf(' "#<>?^`{}/:;=@\\[\\\\\\]|'),
  encodeFilePath: encoderOf(' "#%<>?^`{}\\[\\\\\\]|~'),
  encodeForm: (text) => text.replace(/[^\w*.-]/gu, (c) => (c === " " ? "+" : escapeCharacter(c))),
  percentDecode,
};
