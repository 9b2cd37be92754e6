// What the constructors of Intl share: choosing a locale, and reading options.
const { canonicalTag, hasLocale, hostLocale } = require("binding/locale");
const { defineHidden } = require("internal/properties");

// Calls `open` once for each list of arguments, which are primitives.
function memoize(open) {
  const known = new Map();
  return (...args) => {
    const key = args.join("\0");
    return known.get(key) ?? known.set(key, open(...args)).get(key);
  };
}

const canonicalize = memoize((text) => {
  const tag = /^[a-z]{2,8}(-[a-z\d]{1,8})*$/i.test(text) && canonicalTag(text);
  if (!tag) throw new RangeError(`Invalid language tag: ${text}`);
  return tag;
});

function getCanonicalLocales(locales = []) {
  if (locales === null) throw new TypeError("Incorrect locale information provided");
  const list = typeof locales === "string" ? [locales] : Array.from(locales);
  return [...new Set(list.map((locale) => canonicalize(`${locale}`)))];
}

// The longest start of the tag that there is data for, with its extension; or "".
const findAvailable = memoize((tag) => {
  const [, base, extension = ""] = /^(.*?)(-u-.*?)?(?:-[^u]-.*)?$/.exec(tag);
  const subtags = base.split("-");
  while (subtags.length > 0 && !hasLocale(subtags.join("-"))) subtags.pop();
  return subtags.length > 0 ? subtags.join("-") + extension : "";
});

const defaultLocale = (!/posix/.test(hostLocale()) && findAvailable(hostLocale())) || "en-US";

const resolveLocale = (locales) =>
  (locales !== undefined && getCanonicalLocales(locales).map(findAvailable).find(Boolean)) ||
  defaultLocale;

// Adds Unicode extension keywords, which take the place of those that the tag has.
function withKeywords(tag, keywords) {
  const [base, extension] = tag.split("-u-");
  const added = Object.entries(keywords).filter(([, value]) => value !== undefined);
  const subtags = [...added.flat(), ...(extension ? [extension] : [])];
  return subtags.length > 0 ? `${base}-u-${subtags.join("-")}` : base;
}

class Options {
  #values;
  #owner;

  constructor(values, owner) {
    if (values === null) throw new TypeError(`${owner} called on null or undefined`);
    this.#values = values ?? {};
    this.#owner = owner;
  }

  raw(name) {
    return this.#values[name];
  }

  flag(name) {
    const value = this.#values[name];
    return value === undefined ? undefined : Boolean(value);
  }

  // `choices` are separated by spaces.
  optional(name, choices) {
    const value = this.#values[name];
    if (value === undefined || choices.split(" ").includes(`${value}`)) return value && `${value}`;
    throw new RangeError(`Value ${value} out of range for ${this.#owner} options property ${name}`);
  }

  // The first choice is the default.
  choice(name, choices) {
    return this.optional(name, choices) ?? choices.split(" ")[0];
  }

  integer(name, min, max) {
    const value = this.#values[name];
    if (value === undefined) return undefined;
    if (!(value >= min && value <= max)) throw new RangeError(`${name} value is out of range.`);
    return Math.floor(value);
  }
}

const withoutUndefined = (object) =>
  Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined));

// Where fields overlap, the shorter one wins. What no field covers is a literal.
function splitIntoParts(text, fields, typeOf) {
  const owners = Array(text.length).fill(null);
  for (const field of fields.toSorted((a, b) => b[2] - b[1] - (a[2] - a[1])))
    owners.fill(field, field[1], field[2]);
  const parts = [];
  owners.forEach((field, i) => {
    if (i === 0 || field !== owners[i - 1])
      parts.push({ type: field ? typeOf(field[0], text[i]) : "literal", value: "" });
    parts.at(-1).value += text[i];
  });
  return parts;
}

// Gives the class what every service has. The older ones can be called without `new`.
function defineService(Class, isCallable) {
  Object.defineProperty(Class.prototype, Symbol.toStringTag, {
    value: `Intl.${Class.name}`,
    configurable: true,
  });
  const Service = !isCallable
    ? Class
    : {
        [Class.name]: function (...args) {
          return Reflect.construct(Class, args, new.target ?? Service);
        },
      }[Class.name];
  if (isCallable) Service.prototype = defineHidden(Class.prototype, "constructor", Service);
  return defineHidden(Service, "supportedLocalesOf", (locales) =>
    getCanonicalLocales(locales).filter(findAvailable),
  );
}

// For the toLocale methods, which are called again and again with the same arguments.
function cacheByArguments(create) {
  const byKey = new Map();
  return (locales, options, extra) => {
    const isPlain =
      options === undefined ||
      (options !== null && Object.getPrototypeOf(options) === Object.prototype);
    if (!isPlain || typeof locales === "object") return create(locales, options, extra);
    let key = `${locales} ${extra}`;
    for (const name in options) key += ` ${name}:${typeof options[name]}:${options[name]}`;
    return byKey.get(key) ?? byKey.set(key, create(locales, options, extra)).get(key);
  };
}

module.exports = {
  cacheByArguments,
  defineService,
  getCanonicalLocales,
  memoize,
  Options,
  resolveLocale,
  splitIntoParts,
  withKeywords,
  withoutUndefined,
};
