// Tokenizes and compiles a small language, then runs it on a stack machine.
const n = Number(process.argv[2] ?? 700000);

const Op = { PUSH: 0, LOAD: 1, STORE: 2, ADD: 3, SUB: 4, MUL: 5, DIV: 6, MOD: 7, LESS: 8, JUMP: 9, UNLESS: 10, HALT: 11 };
const BINARY = new Map([
  ["<", { op: Op.LESS, precedence: 1 }],
  ["+", { op: Op.ADD, precedence: 2 }],
  ["-", { op: Op.SUB, precedence: 2 }],
  ["*", { op: Op.MUL, precedence: 3 }],
  ["/", { op: Op.DIV, precedence: 3 }],
  ["%", { op: Op.MOD, precedence: 3 }],
]);

const isDigit = (c) => c >= "0" && c <= "9";
const isLetter = (c) => c >= "a" && c <= "z";

function tokenize(source) {
  const tokens = [];
  let position = 0;
  while (position < source.length) {
    const start = position;
    const c = source[position++];
    if (c === " " || c === "\n") continue;
    const kind = isDigit(c) ? "number" : isLetter(c) ? "name" : "symbol";
    const continues = kind === "number" ? isDigit : isLetter;
    while (kind !== "symbol" && position < source.length && continues(source[position])) position++;
    tokens.push({ kind, text: source.slice(start, position) });
  }
  tokens.push({ kind: "end", text: "" });
  return tokens;
}

class Compiler {
  #tokens;
  #next = 0;

  constructor(source) {
    this.#tokens = tokenize(source);
    this.code = [];
    this.slots = new Map();
  }

  get token() {
    return this.#tokens[this.#next];
  }

  accept(text) {
    if (this.token.text !== text) return false;
    this.#next++;
    return true;
  }

  slotOf(name) {
    if (!this.slots.has(name)) this.slots.set(name, this.slots.size);
    return this.slots.get(name);
  }

  operand() {
    const { kind, text } = this.#tokens[this.#next++];
    if (kind === "number") this.code.push(Op.PUSH, parseInt(text, 10));
    else if (kind === "name") this.code.push(Op.LOAD, this.slotOf(text));
    else if (text === "(") {
      this.expression(0);
      this.accept(")");
    } else throw new SyntaxError(`unexpected ${text}`);
  }

  expression(least) {
    this.operand();
    for (;;) {
      const operator = BINARY.get(this.token.text);
      if (operator === undefined || operator.precedence <= least) return;
      this.#next++;
      this.expression(operator.precedence);
      this.code.push(operator.op);
    }
  }

  statement() {
    const start = this.code.length;
    const isLoop = this.accept("while");
    if (isLoop || this.accept("if")) {
      this.expression(0);
      const exit = this.code.push(Op.UNLESS, 0) - 1;
      this.accept("{");
      while (!this.accept("}")) this.statement();
      if (isLoop) this.code.push(Op.JUMP, start);
      this.code[exit] = this.code.length;
      return;
    }
    const slot = this.slotOf(this.#tokens[this.#next++].text);
    this.accept("=");
    this.expression(0);
    this.accept(";");
    this.code.push(Op.STORE, slot);
  }

  program() {
    while (this.token.kind !== "end") this.statement();
    this.code.push(Op.HALT);
    return this.code;
  }
}

function execute(code, variables) {
  const stack = [];
  let steps = 0;
  for (let pc = 0; ; steps++) {
    const op = code[pc++];
    switch (op) {
      case Op.PUSH: stack.push(code[pc++]); break;
      case Op.LOAD: stack.push(variables[code[pc++]]); break;
      case Op.STORE: variables[code[pc++]] = stack.pop(); break;
      case Op.JUMP: pc = code[pc]; break;
      case Op.UNLESS: pc = stack.pop() === 0 ? code[pc] : pc + 1; break;
      case Op.HALT: return steps;
      default: {
        const right = stack.pop();
        const left = stack.pop();
        if (op === Op.ADD) stack.push((left + right) | 0);
        else if (op === Op.SUB) stack.push((left - right) | 0);
        else if (op === Op.MUL) stack.push(Math.imul(left, right));
        else if (op === Op.DIV) stack.push((left / right) | 0);
        else if (op === Op.MOD) stack.push((left % right) | 0);
        else stack.push(left < right ? 1 : 0);
      }
    }
  }
}

const compiler = new Compiler(`
  start = 1; longest = 0;
  while start < ${n} {
    value = start; length = 0;
    while start - 1 < value {
      odd = value % 2;
      if odd { value = (3 * value + 1) % 1000003; }
      if odd < 1 { value = value / 2; }
      length = length + 1;
      if 200 < length { value = 0; }
      if value < 2 { value = 0; }
    }
    if longest < length { longest = length; }
    total = total + length;
    start = start + 1;
  }`);
const code = compiler.program();
const variables = new Array(compiler.slots.size).fill(0);
console.log(`steps ${execute(code, variables)}`);
for (const name of ["longest", "total"]) console.log(`${name} ${variables[compiler.slotOf(name)]}`);
