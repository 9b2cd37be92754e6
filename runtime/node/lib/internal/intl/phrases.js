// Intl.ListFormat and Intl.RelativeTimeFormat.
const { defineService, memoize, Options, resolveLocale } = require("internal/intl/common");
const binding = require("binding/formats");

const openList = memoize(binding.openListFormat);
const openRelative = memoize(binding.openRelativeFormat);

// Each is in the order of one of ICU's enums.
const TYPES = "conjunction disjunction unit";
const STYLES = "long short narrow";
const UNITS = "year quarter month week day hour minute second";
const numberOf = (choice, choices) => choices.split(" ").indexOf(choice);

class ListFormat {
  #resolved;
  #format;

  constructor(locales = undefined, given = undefined) {
    const options = new Options(given, "Intl.ListFormat");
    const [locale, type, style] = [
      resolveLocale(locales),
      options.choice("type", TYPES),
      options.choice("style", STYLES),
    ];
    this.#resolved = { locale, type, style };
    this.#format = openList(locale, numberOf(type, TYPES), numberOf(style, STYLES));
  }

  format(list = []) {
    const items = [...list];
    for (const item of items) {
      if (typeof item !== "string")
        throw new TypeError(`Iterable yielded ${item} which is not a string`);
    }
    return binding.formatList(this.#format, items);
  }

  resolvedOptions() {
    return { ...this.#resolved };
  }
}

class RelativeTimeFormat {
  #resolved;
  #format;

  constructor(locales = undefined, given = undefined) {
    const options = new Options(given, "Intl.RelativeTimeFormat");
    const [locale, style] = [resolveLocale(locales), options.choice("style", STYLES)];
    this.#resolved = {
      locale,
      style,
      numeric: options.choice("numeric", "always auto"),
      numberingSystem: "latn",
    };
    this.#format = openRelative(locale, numberOf(style, STYLES));
  }

  format(value, unit) {
    const number = numberOf(`${unit}`.replace(/s$/, ""), UNITS);
    if (number < 0)
      throw new RangeError(
        `Invalid unit argument for Intl.RelativeTimeFormat.prototype.format() '${unit}'`,
      );
    if (!Number.isFinite(+value))
      throw new RangeError(
        "Invalid argument for Intl.RelativeTimeFormat.prototype.format(): the value is not finite",
      );
    return binding.formatRelative(
      this.#format,
      +value,
      number,
      this.#resolved.numeric === "always",
    );
  }

  resolvedOptions() {
    return { ...this.#resolved };
  }
}

exports.ListFormat = defineService(ListFormat, false);
exports.RelativeTimeFormat = defineService(RelativeTimeFormat, false);
