// The shortcuts that the methods of strings and patterns take while nothing can observe them.

// Long unchanged ends of a subject are linked to, and short pieces are copied in whole words.
const padded = `${"a".repeat(300)}[x]${"ж".repeat(300)}`;
const brief = (text) => `${text.length}:${text.replace(/(.)\1{9,}/g, "$1…")}`;
console.log(brief(padded.replace(/\[(x)\]/, "$1$$$&")), brief(padded.replace(/^a/, "")));
console.log(brief(padded.replace(/[[\]]/g, (bracket, index) => index)), brief(padded.replace(/x/, "$`")));
console.log("0123456789abcdefghijklmnopqrstuvwxyz".match(/^(..)(.{7})(.{8})(.{9})|/).slice(1).join());
console.log("é-".repeat(400).replace(/-/g, (_, index) => (index === 701 ? "ж" : "")).indexOf("ж"));

// Every match has a `groups` of its own, and any number of groups reaches a callback.
const dates = [..."2026-03 2027-01 1999".matchAll(/(?<year>\d{4})(-(?<month>\d\d))?/g)];
dates[0].groups.year = delete dates[1].groups.month;
console.log(JSON.stringify(dates.map((date) => date.groups)), dates[2].groups.month);
const many = new RegExp(`${"(.)".repeat(70)}(?<last>.)`);
console.log("ab".repeat(40).replace(many, (...parts) => parts.length + parts.at(-1).last));
console.log("ab".repeat(40).replace(many, "$70$<last>"), many.exec("ab".repeat(40)).length);
console.log("a, b,c".split(/, ?/y));

// The methods of strings look up those of a pattern once they have been replaced.
for (const name of ["replace", "split", "search", "matchAll"]) {
  const original = RegExp.prototype[Symbol[name]];
  RegExp.prototype[Symbol[name]] = () => `own ${name}`;
  console.log("abc"[name](/b/g, ""));
  RegExp.prototype[Symbol[name]] = original;
}
