// Hand-written scanners and parsers, which read one character past the end of their input.
const rounds = Number(process.argv[2] ?? 20);

function parseJson(text) {
  let at = 0;
  const skip = () => {
    while (text[at] === " " || text[at] === "\n") at++;
  };
  function value() {
    skip();
    const c = text[at];
    if (c === "{") {
      const object = {};
      for (at++, skip(); text[at] !== "}"; skip()) {
        if (text[at] === ",") at++;
        const key = value();
        at++;
        object[key] = value();
      }
      at++;
      return object;
    }
    if (c === "[") {
      const list = [];
      for (at++; text[at] !== "]"; ) {
        if (text[at] === ",") at++;
        list.push(value());
      }
      at++;
      return list;
    }
    if (c === '"') {
      const end = text.indexOf('"', at + 1);
      const string = text.substring(at + 1, end);
      at = end + 1;
      return string;
    }
    if (text.startsWith("true", at)) return (at += 4), true;
    if (text.startsWith("null", at)) return (at += 4), null;
    const start = at;
    while ("-0123456789.".includes(text[at])) at++;
    return parseFloat(text.slice(start, at));
  }
  return value();
}

function weigh(value) {
  if (Array.isArray(value)) return value.reduce((sum, item) => sum + weigh(item), 0);
  if (value === null) return 0;
  switch (typeof value) {
    case "object":
      return Object.keys(value).reduce((sum, key) => sum + key.length + weigh(value[key]), 0);
    case "string":
      return value.length;
    case "number":
      return value;
    default:
      return 1;
  }
}

class Scanner {
  constructor(source) {
    this.source = source;
    this.position = 0;
  }
  peek() {
    return this.source.charCodeAt(this.position);
  }
  number() {
    let value = 0;
    while (this.peek() >= 48 && this.peek() <= 57) value = value * 10 + this.source.charCodeAt(this.position++) - 48;
    return value;
  }
  factor() {
    if (this.peek() === 45) return this.position++, { type: "Negate", operand: this.factor() };
    if (this.peek() !== 40) return { type: "Number", value: this.number() };
    this.position++;
    const inner = this.sum();
    this.position++;
    return inner;
  }
  product() {
    let left = this.factor();
    while (this.source[this.position] === "*" || this.source[this.position] === "/") {
      left = { type: "Binary", operator: this.source[this.position++], left, right: this.factor() };
    }
    return left;
  }
  sum() {
    let left = this.product();
    for (let c; (c = this.source[this.position]) && "+-".includes(c); ) {
      this.position++;
      left = { type: "Binary", operator: c, left, right: this.product() };
    }
    return left;
  }
}

const OPERATORS = { "+": (a, b) => a + b, "-": (a, b) => a - b, "*": (a, b) => a * b, "/": (a, b) => a / b };
function evaluate(node) {
  switch (node.type) {
    case "Number":
      return node.value;
    case "Negate":
      return -evaluate(node.operand);
    case "Binary":
      return OPERATORS[node.operator](evaluate(node.left), evaluate(node.right));
  }
}

function parseCsv(text) {
  const [header, ...lines] = text.trim().split("\n");
  const names = header.split(",");
  return lines.map((line) => {
    const cells = line.split(",");
    return { name: cells[names.indexOf("name")], count: parseInt(cells[1], 10), price: +cells[2] };
  });
}

function isBalanced(text) {
  const partners = { ")": "(", "]": "[" };
  const open = [];
  for (const c of text) {
    if (c === "(" || c === "[") open.push(c);
    else if (partners[c] && open.pop() !== partners[c]) return false;
  }
  return open.length === 0;
}

function countWords(text) {
  let words = 0;
  const isLetter = (code) => code >= 97 && code <= 122;
  for (let i = 0; i < text.length; i++) {
    if (isLetter(text.charCodeAt(i)) && !isLetter(text.charCodeAt(i + 1))) words++;
  }
  return words;
}

let total = 0;
for (let i = 0; i < rounds; i++) {
  total += weigh(parseJson(`{"a":[1,2.5,${i}],"b":{"c":"text","d":null},"e":true}`));
  total += evaluate(new Scanner(`-(${i}+2)*3/4-0*-5+${i * 7}`).sum());
  for (const { count, price } of parseCsv(`name,count,price\nnut,${i},0.25\nbolt,3,2\n`)) total += count * price;
  total += [")(", "([])", "(]"].filter(isBalanced).length + countWords("one two three");
  for (const [, key, digits] of `a=1;bb=${i}`.matchAll(/(\w+)=(\d+)/g)) total += key.length * Number(digits);
}
console.log(total);
