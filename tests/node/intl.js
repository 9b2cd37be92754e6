const { show } = require("./show");

const words = ["b", "Á", "a", "A", "á", "_z", "10", "9", "œ", "ß", "Z", "e\u0301", "é"];
const number = (value, options, locale = "en-US") =>
  new Intl.NumberFormat(locale, options).format(value);
const moment = new Date(Date.UTC(2024, 1, 29, 0, 5, 9, 123));
const date = (options, locale = "en-US") =>
  new Intl.DateTimeFormat(locale, { timeZone: "UTC", ...options }).format(moment);
const pieces = (text, granularity) =>
  Array.from(
    new Intl.Segmenter("en", { granularity }).segment(text),
    (piece) => piece.segment + (piece.isWordLike ? "*" : ""),
  );
const spell = (parts) => parts.map(({ type, value }) => `${type}=${value}`).join("|");

show(
  () => words.toSorted((a, b) => a.localeCompare(b)),
  () => words.toSorted(new Intl.Collator("en", { numeric: true, caseFirst: "upper" }).compare),
  () =>
    ["base", "accent", "case", "variant"].map((sensitivity) =>
      ["A", "á"].map((other) => "a".localeCompare(other, undefined, { sensitivity })),
    ),
  () => [
    Intl.Collator("en", { ignorePunctuation: true }).compare("a-b", "ab"),
    "2".localeCompare("10", "en-u-kn"),
    new Intl.Collator("en-US").resolvedOptions(),
  ],
  () => new Intl.Collator("en_US"),
  () => new Intl.Collator("en", { usage: "x" }),
  () => [
    pieces("e\u0301👨‍👩‍👧🇩🇪\r\n"),
    pieces("It's 3.5, no?", "word"),
    pieces("One. Two? x", "sentence"),
  ],
  () => new Intl.Segmenter().segment("a𝄞b").containing(2),
  () => [1234567.8915, -0, NaN, -Infinity, 1e21, 2n ** 70n].map((value) => value.toLocaleString()),
  () => [1234.5, [moment.getTime()]].toLocaleString("en", { minimumFractionDigits: 2 }),
  () => [
    number(0.256, { style: "percent" }),
    number(2.5, { maximumFractionDigits: 0, roundingMode: "halfEven" }),
    number(1234, { maximumSignificantDigits: 2 }),
    number(5, { minimumIntegerDigits: 3, signDisplay: "always" }),
    number(1234.5, { useGrouping: false }),
    number("1.0000000000000000001", { maximumFractionDigits: 20 }),
  ],
  () => [
    number(-1234.5, { style: "currency", currency: "usd", currencySign: "accounting" }),
    number(1234.5, { style: "currency", currency: "JPY" }),
    number(1, { style: "currency", currency: "EUR", currencyDisplay: "name" }),
    number(1234567, {}, "en-IN"),
  ],
  () => [
    number(1234, { notation: "compact" }),
    number(123456789, { notation: "compact", compactDisplay: "long" }),
    number(12345, { notation: "scientific" }),
    number(1.5, { style: "unit", unit: "megabyte" }),
    number(2, { style: "unit", unit: "kilometer-per-hour", unitDisplay: "long" }),
  ],
  () =>
    spell(
      new Intl.NumberFormat("en", { style: "currency", currency: "USD" }).formatToParts(-1234.5),
    ),
  () => new Intl.NumberFormat("en-US").resolvedOptions(),
  () => number(1, { style: "currency" }),
  () => number(1, { minimumFractionDigits: 3, maximumFractionDigits: 1 }),
  () => [
    moment.toLocaleString(),
    moment.toLocaleDateString(),
    moment.toLocaleTimeString(),
    moment.toLocaleString("en-GB"),
    new Date(NaN).toLocaleString(),
    new Date(-2e13).toLocaleDateString(),
  ],
  () => [
    moment.toLocaleTimeString("en-US", { hour12: false }),
    moment.toLocaleDateString("en-US", { month: "long" }),
    moment.toLocaleTimeString([], { hour: "2-digit", minute: "2-digit" }),
  ],
  () => [
    date({ dateStyle: "full", timeStyle: "long" }),
    date({ dateStyle: "short", timeStyle: "short", hourCycle: "h23" }),
    date({ weekday: "short", year: "numeric", month: "short", day: "numeric" }),
    date({ minute: "2-digit", second: "2-digit", fractionalSecondDigits: 2 }),
  ],
  () =>
    ["america/new_york", "Asia/Kolkata", "+02:00"].map((timeZone) =>
      date({ timeZone, hour: "numeric", minute: "numeric", timeZoneName: "short" }),
    ),
  () =>
    spell(
      new Intl.DateTimeFormat("en-US", { dateStyle: "medium", timeStyle: "medium" }).formatToParts(
        moment,
      ),
    ).replace("\u202f", " "),
  () => [
    Intl.DateTimeFormat().resolvedOptions(),
    new Intl.DateTimeFormat("en-US", { hour: "numeric" }).resolvedOptions(),
  ],
  () => ((process.env.TZ = "Asia/Tokyo"), moment.toLocaleString()),
  () => date({ timeZone: "Mars/Olympus" }),
  () => new Intl.DateTimeFormat().format(NaN),
  () => [
    [1, 2].map((n) => new Intl.PluralRules("en").select(n)),
    [1, 2, 3, 11].map((n) => new Intl.PluralRules("en", { type: "ordinal" }).select(n)),
  ],
  () => [
    new Intl.ListFormat("en").format(["a", "b", "c"]),
    new Intl.ListFormat("en-GB", { type: "disjunction" }).format(["a", "b", "c"]),
  ],
  () => [
    new Intl.RelativeTimeFormat("en").format(-2, "days"),
    new Intl.RelativeTimeFormat("en", { numeric: "auto" }).format(1, "day"),
  ],
  () => [
    Intl.getCanonicalLocales(["EN-us", "en-US"]),
    Intl.NumberFormat.supportedLocalesOf(["en-AU", "tlh"]),
    `${Intl}`,
  ],
);
