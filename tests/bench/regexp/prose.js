// Searches generated prose in several scripts, which makes the subject UTF-16.

const rounds = Number(process.argv[2] ?? 25);

let seed = 1;
function below(limit) {
  seed = (Math.imul(seed, 1103515245) + 12345) >>> 0;
  return Math.floor((seed / 2 ** 32) * limit);
}
const pick = (list) => list[below(list.length)];

const WORDS = [
  ..."the quick compiler was reading naïve déjà vu Straße while testing".split(" "),
  ..."быстрый код читает Текст γρήγορος κώδικας 高速 编译器 😀 🚀".split(" "),
  ..."ada@example.org https://example.com/a?b=1 2026-03-14 42 3.14".split(" "),
];
const sentence = () => Array.from({ length: 4 + below(14) }, () => pick(WORDS)).join(" ") + pick(".!?");
const text = Array.from({ length: 8000 }, sentence).join(" ");

const PATTERNS = [
  /\p{L}+/gu,
  /\p{Lu}\p{Ll}+/gu,
  /\p{Emoji_Presentation}/gu,
  /[\w.+-]+@[\w-]+\.[\w.]+/g,
  /https?:\/\/[^\s/]+\S*/g,
  /\b\d{4}-\d\d-\d\d\b/g,
  /\b\w+ing\b/g,
  /текст|straße/gi,
  /\b(\w+) \1\b/g,
];

let counts = [];
for (let round = 0; round < rounds; round++) {
  counts = PATTERNS.map((pattern) => text.match(pattern).length);
  counts.push(text.split(/(?<=[.!?])\s+/).length, text.replace(/\s+/g, "_").length);
}
console.log(counts.join(" "));
