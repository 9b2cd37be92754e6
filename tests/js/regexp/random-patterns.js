// Matches seeded random patterns against random subjects, and prints digests of the results. The
// tiers interpret the patterns (--no-jit) or run them as machine code (--stress-jit).
//
// random-patterns.js [BATCHES [SEED [verbose]]]: `verbose` prints each result, to compare with diff.
// With other seeds Node differs now and then, where it starts a match inside a surrogate pair.

const batches = Number(process.argv[2] ?? 10);
let state = Number(process.argv[3] ?? 6);
const isVerbose = process.argv[4] === "verbose";

function below(limit) {
  state = (Math.imul(state, 1103515245) + 12345) >>> 0;
  return Math.floor((state / 2 ** 32) * limit);
}
const pick = (list) => list[below(list.length)];
const repeat = (count, make) => Array.from({ length: count }, make);

const NARROW = ["a", "a", "a", "b", "b", "c", "A", "1", " ", "\n", "-", "é", "ÿ"];
const WIDE = [...NARROW, "Ā", "ж", "\u2028", "\u3000", "ſ", "😀", "😀", "\ud83d", "\ude00"];
const CHARACTERS = ["a", "a", "a", "b", "b", "c", "1", " ", "-", "\\n", "é", "ÿ", "ж", "😀"];
const WORDS = ["ab", "abc", "aaaa", "ba b", "aabba", "abcabcabca"];
const CLASSES = [
  ...[".", ".", "\\w", "\\W", "\\s", "\\S", "\\d", "[^]", "[ab]", "[^a]", "[a-c1]", "[^b\\n]"],
  ...["[a-zé]", "[\\0-ÿ]", "[^ÿ]", "[ÿ-я]", "[a-zа-я]", "[^жĀ😀]", "[\\ud800-\\udbff]"],
];
const ASSERTIONS = ["^", "$", "\\b", "\\B"];
const LOOKS = ["?=", "?!", "?<=", "?<!"];
const COUNTS = ["*", "*", "+", "+", "?", "?", "{2}", "{0,2}", "{1,3}", "{2,}", "{5}", "{0,18}"];
// Larger counts around a group would take exponential time.
const GROUP_COUNTS = COUNTS.slice(0, -2);
const FLAGS = ["", "", "", "", "i", "m", "s", "u", "u", "iu", "mu", "y", "uy"];

function randomPattern(flags) {
  let groups = 0;
  const counted = (atom, counts) => (below(5) < 2 ? atom + pick(counts) + pick(["", "", "?"]) : atom);
  function term(depth) {
    const kind = below(depth < 2 ? 20 : 13);
    if (kind < 4) return counted(pick(CHARACTERS), COUNTS);
    if (kind < 5) return pick(WORDS);
    if (kind < 9) return counted(pick(CLASSES), COUNTS);
    if (kind < 10) return counted(flags.includes("u") ? "\\p{L}" : "[a-z]", COUNTS);
    if (kind < 11) return pick(ASSERTIONS);
    if (kind < 13) return groups > 0 ? counted(`(?:\\${1 + below(groups)})`, GROUP_COUNTS) : "a";
    if (kind < 15) return `(${pick(LOOKS)}${choice(depth + 1)})`;
    if (kind < 17) return counted(`(?:${choice(depth + 1)})`, GROUP_COUNTS);
    groups++;
    return counted(`(${choice(depth + 1)})`, GROUP_COUNTS);
  }
  function choice(depth) {
    const count = pick([1, 1, 1, 1, 2, 2, 3, 8]);
    const length = () => (below(12) === 0 ? 0 : 1 + below(count > 3 ? 2 : 3));
    return repeat(count, () => repeat(length(), () => term(count > 3 ? 2 : depth)).join("")).join("|");
  }
  return choice(0);
}

function randomSubject(mayBeLong) {
  const alphabet = [...pick([NARROW, WIDE]), ...WORDS.slice(0, 2)];
  const piece = () => pick(alphabet).repeat(mayBeLong && below(8) === 0 ? 1 + below(20) : 1);
  return repeat(below(mayBeLong ? 24 : 7), piece).join("");
}

for (let batch = 0; batch < batches; batch++) {
  let digest = 0;
  let matches = 0;
  for (let i = 0; i < 100; i++) {
    const flags = pick(FLAGS);
    const source = randomPattern(flags);
    const pattern = new RegExp(source, `dg${flags}`);
    for (let j = 0; j < 12; j++) {
      const subject = randomSubject(!/\)[*+{]/.test(source));
      const start = below(3) === 0 ? below(subject.length + 1) : 0;
      pattern.lastIndex = start;
      const found = pattern.exec(subject);
      const result = found === null ? "none" : found.indices.join(";");
      if (isVerbose) console.log(JSON.stringify([source, flags, subject, start, result]));
      matches += found === null ? 0 : 1;
      for (let k = 0; k < result.length; k++) digest = (Math.imul(digest, 31) + result.charCodeAt(k)) | 0;
    }
  }
  console.log(`batch ${batch}: ${matches} matches, digest ${digest}`);
}
