// URLSearchParams.
const { checkFunction, codedError, missingArguments } = require("internal/errors");
const { customInspect, defineHidden, exposeInterface } = require("internal/properties");
const { encodeForm, percentDecode } = require("internal/url/percent");

const toText = (value) => `${value}`.toWellFormed();

function parseQuery(query) {
  const decode = (text) => percentDecode(text.replaceAll("+", " "));
  const fields = query.replace(/^\?/, "").split("&").filter(Boolean);
  return fields.map((field) => /^([^=]*)=?(.*)$/s.exec(field).slice(1).map(decode));
}

function toPair(item) {
  const pair = typeof item === "object" && item?.[Symbol.iterator] ? Array.from(item, toText) : [];
  if (pair.length === 2) return pair;
  throw codedError(
    TypeError,
    "ERR_INVALID_TUPLE",
    "Each query pair must be an iterable [name, value] tuple",
  );
}

const isMatch = (pair, name, value) =>
  pair[0] === toText(name) && (value === undefined || pair[1] === toText(value));

class URLSearchParams {
  #pairs;
  // Tells the URL, if there is one, its new query.
  #onChange = null;

  static {
    exports.linkSearchParams = (query, onChange) => {
      const params = new URLSearchParams(query);
      params.#onChange = onChange;
      return { params, reset: (text) => (params.#pairs = parseQuery(text)) };
    };
  }

  constructor(init = "") {
    if (Object(init) !== init) this.#pairs = parseQuery(toText(init));
    else this.#pairs = Array.from(init[Symbol.iterator] ? init : Object.entries(init), toPair);
  }

  #replace(pairs) {
    this.#pairs = pairs;
    this.#onChange?.(this.toString());
  }

  *#walk(pick) {
    for (let i = 0; i < this.#pairs.length; i++) yield pick(this.#pairs[i]);
  }

  get size() {
    return this.#pairs.length;
  }

  append(name, value) {
    if (arguments.length < 2) throw missingArguments("name", "value");
    this.#pairs.push([toText(name), toText(value)]);
    this.#replace(this.#pairs);
  }

  delete(name, value = undefined) {
    this.#replace(this.#pairs.filter((pair) => !isMatch(pair, name, value)));
  }
  get(name) {
    return this.#pairs.find((pair) => isMatch(pair, name))?.[1] ?? null;
  }
  getAll(name) {
    return this.#pairs.filter((pair) => isMatch(pair, name)).map((pair) => pair[1]);
  }
  has(name, value = undefined) {
    return this.#pairs.some((pair) => isMatch(pair, name, value));
  }

  set(name, value) {
    if (arguments.length < 2) throw missingArguments("name", "value");
    const first = this.#pairs.find((pair) => isMatch(pair, name));
    if (!first) return this.append(name, value);
    first[1] = toText(value);
    return this.#replace(this.#pairs.filter((pair) => pair === first || pair[0] !== first[0]));
  }

  sort() {
    this.#replace(this.#pairs.sort(([a], [b]) => (a > b) - (a < b)));
  }
  entries() {
    return this.#walk((pair) => pair.slice());
  }
  keys() {
    return this.#walk((pair) => pair[0]);
  }
  values() {
    return this.#walk((pair) => pair[1]);
  }

  forEach(callback, receiver = undefined) {
    checkFunction(callback, "callback");
    for (const [name, value] of this) callback.call(receiver, value, name, this);
  }

  toString() {
    return this.#pairs.map((pair) => pair.map(encodeForm).join("=")).join("&");
  }

  [customInspect](depth, options, inspect) {
    if (depth < 0) return "[Object]";
    const entries = this.#pairs.map((pair) =>
      pair.map((text) => inspect(text, options)).join(" => "),
    );
    if (entries.length === 0) return "URLSearchParams {}";
    const line = entries.join(", ");
    return line.length > options.breakLength
      ? `URLSearchParams {\n  ${entries.join(",\n  ")} }`
      : `URLSearchParams { ${line} }`;
  }
}
exposeInterface(URLSearchParams);
defineHidden(URLSearchParams.prototype, Symbol.iterator, URLSearchParams.prototype.entries);

exports.URLSearchParams = URLSearchParams;
