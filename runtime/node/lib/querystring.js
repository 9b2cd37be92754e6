// querystring: the query of a URL as an object.
const { percentDecode } = require("internal/url/percent");

function spell(value) {
  const hasText = ["string", "bigint", "boolean"].includes(typeof value) || Number.isFinite(value);
  return hasText ? `${value}` : "";
}

function stringify(object, separator, equals, options) {
  if (typeof object !== "object" || object === null) return "";
  const encode = options?.encodeURIComponent ?? exports.escape;
  const fieldsOf = ([name, values]) =>
    [values].flat().map((value) => encode(name) + (equals || "=") + encode(spell(value)));
  return Object.entries(object)
    .flatMap(fieldsOf)
    .join(separator || "&");
}

function parse(
  query,
  separator,
  equals,
  { maxKeys = 1000, decodeURIComponent = exports.unescape } = {},
) {
  const result = Object.create(null);
  if (typeof query !== "string") return result;
  const decode = (text) => decodeURIComponent(text.replaceAll("+", "%20"));
  for (const field of query.split(
    separator || "&",
    maxKeys > 0 && maxKeys < Infinity ? maxKeys : undefined,
  )) {
    if (field === "") continue;
    const [first, ...rest] = field.split(equals || "=");
    const [name, value] = [decode(first), decode(rest.join(equals || "="))];
    if (Array.isArray(result[name])) result[name].push(value);
    else result[name] = name in result ? [result[name], value] : value;
  }
  return result;
}

Object.assign(exports, {
  unescapeBuffer: (text) => Buffer.from(percentDecode(text)),
  unescape: (text) => percentDecode(`${text}`),
  escape: (text) => encodeURIComponent(text),
  stringify,
  encode: stringify,
  parse,
  decode: parse,
});
