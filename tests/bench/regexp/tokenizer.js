// Tokenizes generated source code in two ways: with a list of sticky rules, and with one
// alternation whose groups tell the kinds apart.

const rounds = Number(process.argv[2] ?? 25);

let seed = 1;
function below(limit) {
  seed = (Math.imul(seed, 1103515245) + 12345) >>> 0;
  return Math.floor((seed / 2 ** 32) * limit);
}
const pick = (list) => list[below(list.length)];

const NAMES = ["i", "total", "node", "parentElement", "x1", "MAX_DEPTH", "callback", "_cache", "$el"];
const operand = () =>
  pick([
    () => pick(NAMES),
    () => pick(NAMES),
    () => `${pick(NAMES)}.${pick(NAMES)}(${pick(NAMES)})`,
    () => String(below(10 ** (1 + below(5)))),
    () => `${below(100)}.${below(1000)}e-${below(9)}`,
    () => `"${pick(NAMES)} is \\"${pick(NAMES)}\\" here"`,
  ])();
const expression = () => `${operand()} ${pick(["+", "===", "&&", "<", "*", ">>>"])} ${operand()}`;
const statement = () =>
  pick([
    () => `  const ${pick(NAMES)} = ${expression()};`,
    () => `  if (${expression()}) { return ${operand()}; }`,
    () => `    ${pick(NAMES)}[${operand()}] += ${expression()}; // keep ${pick(NAMES)} in step`,
    () => `  /* ${pick(NAMES)} must be\n   * set before ${pick(NAMES)} */`,
  ])();
const source = Array.from({ length: 6000 }, statement).join("\n");

const RULES = [
  /\s+/y,
  /\/\/.*|\/\*[\s\S]*?\*\//y,
  /(?:const|let|if|else|return|function|while)\b/y,
  /[A-Za-z_$][\w$]*/y,
  /\d+(?:\.\d+)?(?:e[+-]?\d+)?/y,
  /"(?:[^"\\]|\\.)*"/y,
  /===|>>>|&&|\+=|[-+*<=.;,(){}[\]]/y,
];

function byRules(counts) {
  for (let position = 0; position < source.length; ) {
    let kind = 0;
    let found = null;
    for (; found === null; kind++) {
      RULES[kind].lastIndex = position;
      found = RULES[kind].exec(source);
    }
    counts[kind - 1] += found[0].length;
    position += found[0].length;
  }
}

const TOKEN = new RegExp(RULES.map((rule) => `(${rule.source})`).join("|"), "g");

function byGroups(counts) {
  for (let found; (found = TOKEN.exec(source)) !== null; ) {
    let kind = 1;
    while (found[kind] === undefined) kind++;
    counts[kind - 1] += found[kind].length;
  }
}

for (const tokenize of [byRules, byGroups]) {
  const counts = RULES.map(() => 0);
  for (let round = 0; round < rounds; round++) tokenize(counts);
  console.log(tokenize.name, counts.join(" "));
}
