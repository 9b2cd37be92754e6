// The host parser of the URL Standard. Each function gives the serialized host, or null.
const { encodeControls, percentDecode } = require("internal/url/percent");

function parseIPv4Number(text) {
  if (/^0x[\da-f]*$/i.test(text)) return parseInt(text.slice(2) || "0", 16);
  if (/^0[0-7]*$/.test(text)) return parseInt(text, 8);
  return /^[1-9]\d*$/.test(text) ? Number(text) : NaN;
}

function parseIPv4(labels) {
  const numbers = labels.map(parseIPv4Number);
  const last = numbers.pop();
  if (
    numbers.length > 3 ||
    !numbers.every((number) => number < 256) ||
    !(last < 256 ** (4 - numbers.length))
  )
    return null;
  const address = numbers.reduce((sum, number, i) => sum + number * 256 ** (3 - i), last);
  return [24, 16, 8, 0].map((shift) => (address >>> shift) & 0xff).join(".");
}

const isIPv4 = (text) => /^((25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)(\.(?!$)|$)){4}$/.test(text);

function parseIPv6(text) {
  const dotted = text.slice(text.lastIndexOf(":") + 1);
  if (isIPv4(dotted)) {
    const [a, b, c, d] = dotted.split(".").map(Number);
    text = `${text.slice(0, -dotted.length)}${(a * 256 + b).toString(16)}:${(c * 256 + d).toString(16)}`;
  }
  const halves = text.split("::").map((half) => (half === "" ? [] : half.split(":")));
  const missing = 8 - halves.flat().length;
  if (halves.length > 2 || (halves.length === 2 ? missing < 1 : missing !== 0)) return null;
  const pieces = [...halves[0], ...Array(missing).fill("0"), ...(halves[1] ?? [])];
  if (!pieces.every((piece) => /^[\da-f]{1,4}$/i.test(piece))) return null;
  const whole = pieces.map((piece) => parseInt(piece, 16).toString(16)).join(":");
  const count = (run) => run[0].replaceAll(":", "").length;
  const [longest] = [...whole.matchAll(/(?:^|:)0(?::0)+(?::|$)/g)].sort(
    (a, b) => count(b) - count(a),
  );
  return `[${longest ? `${whole.slice(0, longest.index)}::${whole.slice(longest.index + longest[0].length)}` : whole}]`;
}

// Maps as UTS 46 mostly does, by normalizing. It does not apply that standard's further checks.
function domainToAscii(domain) {
  if (/^[ -~]*$/.test(domain)) return domain.toLowerCase();
  if (domain.includes("\ufffd")) return "";
  return require("punycode").toASCII(
    domain
      .replace(/\p{Default_Ignorable_Code_Point}/gu, "")
      .normalize("NFKC")
      .toLowerCase(),
  );
}

function parseHost(text, isSpecial) {
  if (text[0] === "[") return text.endsWith("]") ? parseIPv6(text.slice(1, -1)) : null;
  if (!isSpecial) return /[\0 #/:<>?@[\\\]^|]/.test(text) ? null : encodeControls(text);
  const domain = domainToAscii(percentDecode(text));
  if (domain === "" || /[^!-~]|[#%/:<>?@[\\\]^|]/.test(domain)) return null;
  const labels = domain.split(".");
  if (labels.length > 1 && labels.at(-1) === "") labels.pop();
  return /^(\d+|0x[\da-f]*)$/.test(labels.at(-1)) ? parseIPv4(labels) : domain;
}

module.exports = { domainToAscii, isIPv4, parseHost, parseIPv6 };
