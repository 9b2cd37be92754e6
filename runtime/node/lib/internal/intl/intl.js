// The Intl object. Each constructor is loaded when it is first read.
const { defineForwarding, defineLazy } = require("internal/properties");

const Intl = {};
defineForwarding(Intl, "internal/intl/common", "getCanonicalLocales");
defineLazy(Intl, "internal/intl/collator", "Collator");
defineLazy(Intl, "internal/intl/date_time_format", "DateTimeFormat");
defineLazy(Intl, "internal/intl/number_format", "NumberFormat PluralRules");
defineLazy(Intl, "internal/intl/phrases", "ListFormat RelativeTimeFormat");
defineLazy(Intl, "internal/intl/segmenter", "Segmenter");
for (const name in Intl) Object.defineProperty(Intl, name, { enumerable: false });

exports.Intl = Object.defineProperty(Intl, Symbol.toStringTag, {
  value: "Intl",
  configurable: true,
});
