// Regex literals that serve one match, and strings that are cut or searched by compiled code.
function repeat(name, work) {
  const seen = new Set();
  for (let round = 0; round < 3000; round++) seen.add(String(work(round)));
  console.log(name, [...seen].join(" | "));
}
const words = ["ab12", "λ7", "", "x".repeat(30) + "9"];

repeat("test", (round) => [/(\d+)$/.test(words[round & 3]), RegExp.$1]);
repeat("exec", (round) => JSON.stringify(/(?<letter>\D)(\d)/.exec(words[round & 3])?.groups));
repeat("no string", (round) => /^1|null/.test(round === 2999 ? null : round === 2998 ? 21 : "1"));
repeat("seen before the call", (round) => {
  const pattern = /a/;
  return pattern.test((round === 2999 && pattern.compile("b"), "a"));
});
repeat("kept after the call", (round) => {
  const pattern = /a/i;
  const matches = pattern.test(round === 2999 ? ["A"] : "b");
  return [matches, pattern, pattern.lastIndex, Object.getOwnPropertyNames(pattern)];
});
repeat("sticky", () => {
  const pattern = /a/y;
  return [pattern.test("aa"), pattern.lastIndex];
});

const kept = /(\d)/;
const walking = /\d/g;
repeat("results that are only tested", (round) => {
  const word = words[round & 3];
  const pattern = round === 2999 ? { [Symbol.match]: () => 0 } : kept;
  const answers = [kept.exec(word) !== null, !/\d\d/.exec(word), word.match(pattern) ? RegExp.$1 : "none"];
  if (walking.exec("1 2")) answers.push(walking.lastIndex);
  if (round % 4 === 3 && "1 2".match(walking)) answers.push(RegExp.lastMatch, walking.lastIndex);
  walking.lastIndex = 0;
  return answers;
});
repeat("results that are used after a test", (round) => {
  let found;
  if ((found = kept.exec(words[round & 3])) !== null) return found.index;
  return (kept.exec(`${round & 3}`) || [])[1];
});
repeat("built from both ends", (round) => {
  let built = "";
  let earlier;
  for (let i = 0; i < 120; i++) {
    built = i % 40 === 39 ? `<${i}` + built : built + words[i % (round & 1 ? 1 : 4)].slice(0, 4) + i;
    if (i === 70) earlier = built;
  }
  return [built.length, built.slice(-12), (earlier + "!").slice(-9), built.indexOf(earlier)];
});

const text = "the quick brown fox jumps over the lazy dog";
const places = [-100, -5, -0, 3, 30, 43, 2 ** 40];
let all = "";
for (let round = 0; round < 200; round++) {
  all = "";
  for (const subject of [text, `λ${text}`]) {
    for (const a of places) {
      all += `${subject.slice(a).length},${subject.substring(a).length},`;
      all += `${subject.indexOf("the", a)},${subject.indexOf("", a)},${+subject.includes("dog", a)};`;
      for (const b of places) all += `${subject.slice(a, b).length}${subject.substring(a, b)[0] ?? "-"}`;
      all += "\n";
    }
  }
}
console.log(all);
repeat("Number", (round) => Number(round === 2999 ? "7" : round % 2 === 0));

repeat("replaced exec", (round) => {
  if (round === 2999) RegExp.prototype.exec = () => null;
  return /a/.test("a");
});
repeat("replaced test", (round) => {
  if (round === 2999) RegExp.prototype.test = () => "patched";
  return /a/.test("a");
});
