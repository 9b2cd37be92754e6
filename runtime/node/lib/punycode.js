// punycode: Unicode labels of domain names in ASCII, by RFC 3492.
const DIGITS = "abcdefghijklmnopqrstuvwxyz0123456789";
const BASE = DIGITS.length;
const FIRST_BIAS = 72;
const FIRST_CODE = 0x80;

const threshold = (k, bias) => Math.min(Math.max(k - bias, 1), 26);
const codePointsOf = (text) => Array.from(text, (character) => character.codePointAt(0));

function adaptBias(delta, count, isFirst) {
  delta = Math.floor(delta / (isFirst ? 700 : 2));
  delta += Math.floor(delta / count);
  let k = 0;
  for (; delta > 455; k += BASE) delta = Math.floor(delta / 35);
  return k + Math.floor((BASE * delta) / (delta + 38));
}

function encodeNumber(number, bias) {
  let text = "";
  for (let k = BASE, t; number >= (t = threshold(k, bias)); k += BASE) {
    text += DIGITS[t + ((number - t) % (BASE - t))];
    number = Math.floor((number - t) / (BASE - t));
  }
  return text + DIGITS[number];
}

function encode(text) {
  const codes = codePointsOf(text);
  const basic = text.replace(/[\x80-\uffff]/g, "");
  let output = basic && `${basic}-`;
  let [placed, previous, delta, bias] = [basic.length, FIRST_CODE, 0, FIRST_BIAS];
  for (const next of new Set(codes.filter((code) => code >= FIRST_CODE).sort((a, b) => a - b))) {
    delta += (next - previous) * (placed + 1);
    for (const code of codes) {
      if (code < next) delta++;
      if (code !== next) continue;
      output += encodeNumber(delta, bias);
      bias = adaptBias(delta, placed + 1, placed === basic.length);
      [placed, delta] = [placed + 1, 0];
    }
    [previous, delta] = [next + 1, delta + 1];
  }
  return output;
}

function decode(text) {
  const dash = text.lastIndexOf("-");
  const codes = codePointsOf(text.slice(0, Math.max(dash, 0)));
  let [code, position, bias] = [FIRST_CODE, 0, FIRST_BIAS];
  for (let at = dash > 0 ? dash + 1 : 0; at < text.length;) {
    let delta = 0;
    for (let k = BASE, weight = 1; ; k += BASE) {
      const digit = DIGITS.indexOf(text[at++]?.toLowerCase());
      if (digit < 0) throw new RangeError("Invalid input");
      delta += digit * weight;
      if (digit < threshold(k, bias)) break;
      weight *= BASE - threshold(k, bias);
    }
    bias = adaptBias(delta, codes.length + 1, position === 0);
    code += Math.floor((position + delta) / (codes.length + 1));
    position = (position + delta) % (codes.length + 1);
    codes.splice(position++, 0, code);
  }
  return String.fromCodePoint(...codes);
}

// What comes before the @ of a mail address is left alone.
const eachLabel = (convert) => (domain) =>
  domain.replace(/[^@]*$/, (name) =>
    name
      .split(/[.\u3002\uff0e\uff61]/)
      .map(convert)
      .join("."),
  );

module.exports = {
  version: "2.1.0",
  ucs2: { decode: codePointsOf, encode: (codes) => String.fromCodePoint(...codes) },
  decode,
  encode,
  toASCII: eachLabel((label) => (/[\x80-\uffff]/.test(label) ? `xn--${encode(label)}` : label)),
  toUnicode: eachLabel((label) =>
    label.startsWith("xn--") ? decode(label.slice(4).toLowerCase()) : label,
  ),
};
