// Intl.NumberFormat and Intl.PluralRules, whose options become one of ICU's number skeletons.
const common = require("internal/intl/common");
const binding = require("binding/formats");

const { defineService, memoize, Options, resolveLocale, withKeywords, withoutUndefined } = common;
const openFormat = memoize(binding.openNumberFormat);
const openRules = memoize(binding.openPluralRules);

// From each choice of an option to its stem. The first is the default.
const STEMS = {
  currencyDisplay: {
    symbol: "",
    narrowSymbol: "unit-width-narrow",
    code: "unit-width-iso-code",
    name: "unit-width-full-name",
  },
  unitDisplay: { short: "", narrow: "unit-width-narrow", long: "unit-width-full-name" },
  signDisplay: {
    auto: "auto",
    always: "always",
    exceptZero: "except-zero",
    negative: "negative",
    never: "never",
  },
  roundingMode: {
    halfExpand: "half-up",
    ceil: "ceiling",
    floor: "floor",
    expand: "up",
    trunc: "down",
    halfCeil: "half-ceiling",
    halfFloor: "half-floor",
    halfTrunc: "half-down",
    halfEven: "half-even",
  },
  useGrouping: { auto: "auto", always: "on-aligned", min2: "min2", false: "off" },
};
const chooseStem = (options, name) => options.choice(name, Object.keys(STEMS[name]).join(" "));

function readStyle(options) {
  const style = options.choice("style", "decimal percent currency unit");
  if (style === "currency") {
    const currency = options.raw("currency");
    if (currency === undefined)
      throw new TypeError("Currency code is required with currency style.");
    if (!/^[a-z]{3}$/i.test(currency)) throw new RangeError(`Invalid currency code : ${currency}`);
    const currencySign = options.choice("currencySign", "standard accounting");
    return {
      style,
      currency: `${currency}`.toUpperCase(),
      currencyDisplay: chooseStem(options, "currencyDisplay"),
      currencySign,
    };
  }
  if (style !== "unit") return { style };
  const unit = options.raw("unit");
  if (unit === undefined) throw new TypeError("Unit is required with unit style.");
  if (!/^[a-z-]+$/.test(unit))
    throw new RangeError(`Invalid unit argument for Intl.NumberFormat() '${unit}'`);
  return { style, unit: `${unit}`, unitDisplay: chooseStem(options, "unitDisplay") };
}

// ECMA-402 #sec-setnfdigitoptions
function readDigits(options, usualMin, usualMax, isCompact) {
  const minimumIntegerDigits = options.integer("minimumIntegerDigits", 1, 21) ?? 1;
  const [minFraction, maxFraction] = ["minimum", "maximum"].map((end) =>
    options.integer(`${end}FractionDigits`, 0, 100),
  );
  const minSignificant = options.integer("minimumSignificantDigits", 1, 21);
  const maxSignificant = options.integer("maximumSignificantDigits", minSignificant ?? 1, 21);
  const roundingPriority = options.choice("roundingPriority", "auto morePrecision lessPrecision");
  if (minFraction > maxFraction)
    throw new RangeError("maximumFractionDigits value is out of range.");
  const fraction = {
    minimumFractionDigits: minFraction ?? Math.min(usualMin, maxFraction ?? usualMin),
    maximumFractionDigits: maxFraction ?? Math.max(usualMax, minFraction ?? 0),
  };
  const significant = {
    minimumSignificantDigits: minSignificant ?? 1,
    maximumSignificantDigits: maxSignificant ?? 21,
  };
  const hasSignificant = (minSignificant ?? maxSignificant) !== undefined;
  if (roundingPriority !== "auto")
    return { minimumIntegerDigits, ...fraction, ...significant, roundingPriority };
  if (hasSignificant || !isCompact || (minFraction ?? maxFraction) !== undefined) {
    return { minimumIntegerDigits, ...(hasSignificant ? significant : fraction), roundingPriority };
  }
  const noFraction = { minimumFractionDigits: 0, maximumFractionDigits: 0 };
  return {
    minimumIntegerDigits,
    ...noFraction,
    ...significant,
    maximumSignificantDigits: 2,
    roundingPriority: "morePrecision",
  };
}

function precisionStem(o) {
  const digits = (mark, min, max) => (min === undefined ? "" : mark.repeat(min).padEnd(max, "#"));
  const significant = digits("@", o.minimumSignificantDigits, o.maximumSignificantDigits);
  const fraction = `.${digits("0", o.minimumFractionDigits, o.maximumFractionDigits)}`;
  if (o.roundingIncrement > 1)
    return `precision-increment/${(o.roundingIncrement / 10 ** o.maximumFractionDigits).toFixed(o.maximumFractionDigits)}`;
  if (o.roundingPriority === "auto") return significant || fraction;
  return `${fraction}/${significant}${o.roundingPriority === "morePrecision" ? "r" : "s"}`;
}

function toSkeleton(o) {
  const sign = STEMS.signDisplay[o.signDisplay];
  const isAccounting = o.currencySign === "accounting" && sign !== "never";
  const stems = [
    { percent: "percent scale/100", currency: `currency/${o.currency}`, unit: `unit/${o.unit}` }[
      o.style
    ],
    STEMS.currencyDisplay[o.currencyDisplay] ?? STEMS.unitDisplay[o.unitDisplay],
    `integer-width/*${"0".repeat(o.minimumIntegerDigits)}`,
    precisionStem(o) + (o.trailingZeroDisplay === "stripIfInteger" ? "/w" : ""),
    `rounding-mode-${STEMS.roundingMode[o.roundingMode]}`,
    `group-${STEMS.useGrouping[o.useGrouping]}`,
    o.notation === "compact"
      ? `compact-${o.compactDisplay}`
      : o.notation !== "standard" && o.notation,
    `sign-${isAccounting ? `accounting-${sign}`.replace("-auto", "") : sign}`,
  ];
  return stems.filter(Boolean).join(" ");
}

function readGrouping(options, isCompact) {
  const value = options.raw("useGrouping");
  if (value === undefined || value === "true" || value === "false")
    return isCompact ? "min2" : "auto";
  return value === true
    ? "always"
    : Boolean(value) && options.optional("useGrouping", "auto always min2");
}

function configure(locales, given) {
  const locale = resolveLocale(locales);
  const options = new Options(given, "Intl.NumberFormat");
  const style = readStyle(options);
  const notation = options.choice("notation", "standard scientific engineering compact");
  const isCompact = notation === "compact";
  const cents =
    style.currency && notation === "standard" ? binding.currencyDigits(style.currency) : undefined;
  const { roundingPriority, ...digits } = readDigits(
    options,
    cents ?? 0,
    cents ?? (style.style === "percent" ? 0 : 3),
    isCompact,
  );
  const nu = options.raw("numberingSystem");
  const resolved = withoutUndefined({
    locale,
    numberingSystem: nu ?? /-nu-(\w+)/.exec(locale)?.[1] ?? "latn",
    ...style,
    ...digits,
    useGrouping: readGrouping(options, isCompact),
    notation,
    compactDisplay: isCompact ? options.choice("compactDisplay", "short long") : undefined,
    signDisplay: chooseStem(options, "signDisplay"),
    roundingIncrement: options.integer("roundingIncrement", 1, 5000) ?? 1,
    roundingMode: chooseStem(options, "roundingMode"),
    roundingPriority,
    trailingZeroDisplay: options.choice("trailingZeroDisplay", "auto stripIfInteger"),
  });
  return { resolved, format: openFormat(withKeywords(locale, { nu }), toSkeleton(resolved)) };
}

// BigInts and decimal strings keep all their digits.
const toOperand = (value) =>
  typeof value === "bigint" || (typeof value === "string" && /^-?\d+(\.\d+)?$/.test(value))
    ? `${value}`
    : Number(value);

// By ICU's UNumberFormatFields.
const FIELDS =
  "integer fraction decimal exponentSeparator exponentMinusSign exponentInteger group currency percentSign - minusSign unit compact".split(
    " ",
  );

class NumberFormat {
  #resolved;
  #format;
  #boundFormat;

  constructor(locales = undefined, options = undefined) {
    ({ resolved: this.#resolved, format: this.#format } = configure(locales, options));
  }

  get format() {
    return (this.#boundFormat ??= (value) => binding.formatNumber(this.#format, toOperand(value)));
  }

  formatToParts(value) {
    const operand = toOperand(value);
    const fields = [];
    const whole = Number.isNaN(operand)
      ? "nan"
      : Math.abs(operand) === Infinity
        ? "infinity"
        : "integer";
    const typeOf = (field, first) =>
      field === 0 ? whole : first === "+" ? "plusSign" : FIELDS[field];
    return common.splitIntoParts(
      binding.formatNumber(this.#format, operand, fields),
      fields,
      typeOf,
    );
  }

  resolvedOptions() {
    return { ...this.#resolved };
  }
}

class PluralRules {
  #resolved;
  #format;
  #rules;

  constructor(locales = undefined, given = undefined) {
    const options = new Options(given, "Intl.PluralRules");
    const type = options.choice("type", "cardinal ordinal");
    const { resolved, format } = configure(locales, given);
    this.#resolved = { locale: resolved.locale, type, ...readDigits(options, 0, 3, false) };
    this.#format = format;
    this.#rules = openRules(resolved.locale, type === "ordinal");
  }

  select(value) {
    return binding.selectPlural(this.#rules, this.#format, Number(value));
  }
  resolvedOptions() {
    return { ...this.#resolved };
  }
}

const configureOnce = common.cacheByArguments(configure);

module.exports = {
  NumberFormat: defineService(NumberFormat, true),
  isAmerican: () => resolveLocale() === "en-US",
  numberInLocale: (value, locales, options) =>
    binding.formatNumber(configureOnce(locales, options).format, toOperand(value)),
  PluralRules: defineService(PluralRules, false),
};
