const { family, on, list, numbers, words, records } = require("./lib/harness.js");

const prose = (size) => list(size, () => `${words(12).join(" ")}\n"é"`);
const floats = (size) => numbers(size).map((x) => x / 7);
family({
  "parse-records": on((size) => JSON.stringify(records(size)), (s) => JSON.parse(s).length),
  "parse-indented": on((size) => JSON.stringify(records(size), null, 2), (s) => JSON.parse(s).length),
  "parse-numbers": on((size) => JSON.stringify(floats(size)), (s) => JSON.parse(s).length),
  "parse-strings": on((size) => JSON.stringify(prose(size)), (s) => JSON.parse(s).length),
  "parse-reviver": on((size) => JSON.stringify(records(size)), (s) => JSON.parse(s, (_, v) => v).length),
  "stringify-records": on(records, (all) => JSON.stringify(all).length),
  "stringify-indented": on(records, (all) => JSON.stringify(all, null, 2).length),
  "stringify-numbers": on(floats, (all) => JSON.stringify(all).length),
  "stringify-strings": on(prose, (all) => JSON.stringify(all).length),
  "stringify-replacer": on(records, (all) => JSON.stringify(all, (_, v) => v).length),
});
