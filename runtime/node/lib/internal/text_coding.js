// TextEncoder and TextDecoder, for UTF-8, UTF-16 and windows-1252.
const binding = require("binding/buffer");
const { kindOf } = require("binding/values");
const { checkString, codedError, invalidType } = require("internal/errors");
const { customInspect, exposeInterface, inspectAs } = require("internal/properties");

const UTF8 = 0;

class TextEncoder {
  get encoding() {
    return "utf-8";
  }

  encode(input = "") {
    return binding.encodeUtf8(`${input}`);
  }

  encodeInto(text, target) {
    checkString(text, "src");
    if (kindOf(target) !== "Uint8Array")
      throw invalidType("dest", "an instance of Uint8Array", target);
    const written = binding.writeText(target, text, UTF8, 0, Infinity);
    return { read: binding.decode(target, UTF8, 0, written).length, written };
  }

  [customInspect]() {
    return { encoding: this.encoding };
  }
}

const LABELS = {
  "utf-8": "utf8 unicode-1-1-utf-8 unicode11utf8 unicode20utf8 x-unicode20utf8",
  "utf-16le": "utf-16 ucs-2 unicode csunicode iso-10646-ucs-2 unicodefeff",
  "utf-16be": "unicodefffe",
  "windows-1252":
    "latin1 ascii us-ascii l1 iso-8859-1 iso8859-1 iso88591 iso_8859-1 cp1252 cp819 x-cp1252",
};
// What windows-1252 has at the bytes from 0x80 to 0x9F.
const WINDOWS_1252 = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";

class TextDecoder {
  #encoding;
  #isFatal;
  #keepsBom;
  // The bytes of an unfinished character, while streaming.
  #held = null;
  #hasStarted = false;

  constructor(label = "utf-8", options = {}) {
    const name = `${label}`.trim().toLowerCase();
    this.#encoding = Object.keys(LABELS).find(
      (key) => key === name || LABELS[key].split(" ").includes(name),
    );
    if (!this.#encoding) {
      throw codedError(
        RangeError,
        "ERR_ENCODING_NOT_SUPPORTED",
        `The "${label}" encoding is not supported`,
      );
    }
    this.#isFatal = Boolean(options?.fatal);
    this.#keepsBom = Boolean(options?.ignoreBOM);
  }

  get encoding() {
    return this.#encoding;
  }
  get fatal() {
    return this.#isFatal;
  }
  get ignoreBOM() {
    return this.#keepsBom;
  }

  decode(input = new Uint8Array(), options = undefined) {
    if (!ArrayBuffer.isView(input) && !kindOf(input)?.endsWith("ArrayBuffer")) {
      throw invalidType(
        "input",
        "an instance of SharedArrayBuffer, ArrayBuffer or ArrayBufferView",
        input,
      );
    }
    const isStreaming = Boolean(options?.stream);
    const bytes = isStreaming || this.#held ? this.#takeWholeCharacters(input, isStreaming) : input;
    const isFirst = !this.#hasStarted;
    this.#hasStarted = isStreaming && (this.#hasStarted || bytes.byteLength > 0);
    const text = this.#convert(bytes);
    return isFirst && !this.#keepsBom && text.charCodeAt(0) === 0xfeff ? text.slice(1) : text;
  }

  #takeWholeCharacters(input, isStreaming) {
    const heldCount = this.#held?.length ?? 0;
    const bytes = binding.allocate(heldCount + input.byteLength);
    binding.copy(this.#held, bytes, 0, 0, Infinity);
    binding.copy(input, bytes, heldCount, 0, Infinity);
    const end =
      bytes.length - (isStreaming ? require("internal/incomplete_tail")(bytes, this.#encoding) : 0);
    this.#held = end < bytes.length ? bytes.subarray(end) : null;
    return bytes.subarray(0, end);
  }

  #convert(bytes) {
    if (this.#encoding === "utf-8") {
      if (this.#isFatal && !binding.isUtf8(bytes)) throw this.#invalidData();
      return binding.decode(bytes, UTF8, 0, Infinity);
    }
    const copy = binding.allocate(bytes.byteLength);
    binding.copy(bytes, copy, 0, 0, Infinity);
    if (this.#encoding === "windows-1252") {
      return copy
        .toString("latin1")
        .replace(/[\x80-\x9f]/g, (c) => WINDOWS_1252[c.charCodeAt(0) - 0x80]);
    }
    const isOdd = copy.length % 2 === 1;
    if (this.#encoding === "utf-16be") copy.subarray(0, copy.length - isOdd).swap16();
    const text = copy.toString("utf16le");
    if (this.#isFatal && (isOdd || !text.isWellFormed())) throw this.#invalidData();
    return text.toWellFormed() + (isOdd ? "\ufffd" : "");
  }

  #invalidData() {
    const message = `The encoded data was not valid for encoding ${this.#encoding}`;
    return codedError(TypeError, "ERR_ENCODING_INVALID_ENCODED_DATA", message);
  }
}
exposeInterface(TextEncoder);
exposeInterface(TextDecoder);
inspectAs(TextDecoder, ({ encoding, fatal, ignoreBOM }) => ({ encoding, fatal, ignoreBOM }));

module.exports = { TextEncoder, TextDecoder };
