// perf_hooks: `performance`, and the classes of its entries.
const { defineComputed, defineForwarding } = require("internal/properties");

exports.performance = performance;
for (const suffix of ["Entry", "Mark", "Measure", "Observer", "ObserverEntryList"]) {
  defineComputed(
    exports,
    `Performance${suffix}`,
    () => require("internal/user_timing").classes[`Performance${suffix}`],
  );
}
defineForwarding(exports, "internal/user_timing", "timerify");
