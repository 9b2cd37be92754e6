// One constructor serves many classes, and is inlined for each with what its caller knows.
function makeClass(methods) {
  const type = function () { this.initialize.apply(this, arguments); };
  Object.assign(type.prototype, methods);
  return type;
}
function Base(id) { this.id = id; if (id % 1000 === 999) this.rare = true; this.last = 0; }
const types = [];
for (let i = 0; i < 12; i++)
  types.push(makeClass({ initialize: new Function("Base", `return function (a, b) {
    this.own${i} = a; Base.call(this, b); this.p = 1; this.q = 2; this.r = 3; }`)(Base) }));
const [A, B] = types;

class Shape { constructor(n) { this.n = n; } describe() { return this.name() + this.n; } }
const shapes = "abcdefghijk".split("").map((name) =>
  class extends Shape { constructor(n) { super(n); this[name] = n; } name() { return name; } });
const [Round, Square] = shapes;

let all = [];
const make = (i) => [new A(i, i), new B(i, i), new Round(i), new Square(i).describe()];
for (let i = 0; i < 4000; i++) {
  new types[i % 12](i, i);
  new shapes[i % 11](i).describe();
  if (i === 3500) A.prototype.initialize = function () { this.changed = arguments.length; };
  if (i === 3700) Object.defineProperty(Round.prototype, "n", { set(n) { this.viaSetter = n; } });
  const made = make(i);
  if (i % 999 === 0 || i === 2999) all.push(JSON.stringify(made));
}
console.log(all.join("\n"));

function sumAll() {
  const all = arguments;
  let sum = 0;
  for (let i = 0; i <= all.length; i++) sum += all[i] ?? 100;
  return sum;
}
const calls = [() => sumAll(), () => sumAll(1, 2), () => Reflect.apply(sumAll, null, [1, 2, 3.5])];
let total = 0;
for (let i = 0; i < 6000; i++) {
  if (i === 5990) Object.prototype[2] = 1000;
  total += calls[i % 3]();
}
delete Object.prototype[2];
console.log(total);

// The fields of builtin objects, and whole numbers that were computed as doubles.
const pattern = /b/g;
const halves = [];
for (let i = 0; i < 4000; i++) {
  if (i === 3990) Object.freeze(pattern);
  pattern.lastIndex = i % 3;
  total += pattern.lastIndex + /b/.exec("abb").index;
  halves[i % 4] = i < 3996 ? (i + 0.5) * 2 : [-0, 2 ** 31, 0.5, NaN][i % 4];
}
console.log(total, halves);
