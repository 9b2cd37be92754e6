// Intl.Collator, and localeCompare.
const {
  cacheByArguments,
  defineService,
  memoize,
  Options,
  resolveLocale,
  withKeywords,
} = require("internal/intl/common");
const { compare, open } = require("binding/collation");

const openOnce = memoize(open);

function configure(locales, given) {
  const locale = resolveLocale(locales);
  const options = new Options(given, "Intl.Collator");
  const resolved = {
    locale,
    usage: options.choice("usage", "sort search"),
    sensitivity: options.choice("sensitivity", "variant base accent case"),
    ignorePunctuation: options.flag("ignorePunctuation") ?? false,
    collation: options.raw("collation") ?? /-co-(\w+)/.exec(locale)?.[1] ?? "default",
    numeric: options.flag("numeric") ?? /-kn(?!-false)/.test(locale),
    caseFirst:
      options.optional("caseFirst", "false upper lower") ??
      /-kf-(\w+)/.exec(locale)?.[1] ??
      "false",
  };
  const co = resolved.usage === "search" ? "search" : options.raw("collation");
  // The first keyword that ICU sees costs it milliseconds.
  const tag = withKeywords(locale, {
    co,
    kn: options.flag("numeric"),
    kf: options.raw("caseFirst"),
  });
  return { resolved, collator: openOnce(tag, resolved.sensitivity, resolved.ignorePunctuation) };
}

class Collator {
  #resolved;
  #compare;

  constructor(locales = undefined, options = undefined) {
    const { resolved, collator } = configure(locales, options);
    this.#resolved = resolved;
    this.#compare = (a, b) => compare(collator, `${a}`, `${b}`);
  }

  get compare() {
    return this.#compare;
  }
  resolvedOptions() {
    return { ...this.#resolved };
  }
}

const configureOnce = cacheByArguments(configure);
const usualCollator = configure().collator;

exports.Collator = defineService(Collator, true);
exports.usesRootOrder = () => /^en(-[A-Z]{2})?$/.test(resolveLocale());
exports.compareInLocale = (a, b, locales, options) =>
  compare(
    locales === undefined && options === undefined
      ? usualCollator
      : configureOnce(locales, options).collator,
    a,
    b,
  );
