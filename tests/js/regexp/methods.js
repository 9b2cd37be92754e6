// The shortcuts for a pristine RegExp agree with the general steps that a subclass takes.
class Subclass extends RegExp {}
const uses = {
  match: (pattern, text) => text.match(pattern),
  matchAll: (pattern, text) => (pattern.global ? [...text.matchAll(pattern)] : null),
  search: (pattern, text) => text.search(pattern),
  split: (pattern, text) => [text.split(pattern), text.split(pattern, 2)],
  template: (pattern, text) => text.replace(pattern, "[$1|$<digit>|$&|$`]"),
  callback: (pattern, text) => text.replace(pattern, (...all) => all.length + ":" + all[0]),
  test: (pattern, text) => [pattern.test(text), pattern.lastIndex, pattern.test(text)],
};
for (const pattern of [/(?<digit>\d)(x)?/g, /\d*/gy, /(?:)/gu, /\b/, /(-)|$/g]) {
  for (const [name, use] of Object.entries(uses)) {
    const [fast, general] = [RegExp, Subclass].map((Kind) =>
      JSON.stringify(use(new Kind(pattern), "12x-3😀")),
    );
    console.log(String(pattern), name, fast, fast === general);
  }
}

const { indices } = /(?<year>\d{4})(-)?/d.exec("in 1999");
console.log(JSON.stringify([indices, indices.groups]));

/(b)(c)?/.test("abd");
/x/.test("failure keeps the last match");
console.log(RegExp.$1, RegExp.$2 === "", RegExp["$`"], RegExp.rightContext, RegExp.input);
console.log(RegExp.escape("a.b c-\n"), new RegExp("/\n[/]").source, String(/a/.compile("b", "gi")));

console.log(RegExp.prototype.source, RegExp.prototype.global, RegExp.prototype.flags === "");

const frozen = Object.freeze(/a/g);
try {
  frozen.test("a");
} catch (error) {
  console.log(error.name);
}

RegExp.prototype.exec = () => null;
console.log(/a/.test("a"), "a".replace(/a/, "b"));
