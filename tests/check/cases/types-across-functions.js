// Type changes that are made in a callee, through a closure, or by a caller's argument.
class Gauge {
  constructor() {
    this.level = 0;
    this.unit = null;
  }

  set(level) {
    this.level = level; // expect: type-change
  }
}
const gauge = new Gauge();
let sum = 0;
for (let i = 0; i < 100; i++) {
  gauge.set(i === 50 ? "off" : i);
  sum = gauge.level * 2;
}
gauge.unit = "bar";

function reset() {
  attempts = "none"; // expect: type-change
}
let attempts = 0;
attempts++;
reset();

function label(count) {
  let text = 0;
  text += " items"; // expect: type-change
  count = String(count); // expect: type-change
  return count + text;
}

function spoil(record) {
  record.done = 1; // expect: type-change
}
const task = { name: "wash", done: false };
spoil(task);

function append(list, item) {
  list.push(item); // expect: element-kind-change
}
const samples = [];
append(samples, 1.5);
append(samples, { missing: true });

const squares = Array.from({ length: 9 }, (_, i) => i * i);
squares[3] = "nine"; // expect: element-kind-change
let total = 0;
for (const square of squares) total += square;

let mixed = 0;
for (const item of [1, "2", 3]) mixed = item * 2; // expect: polymorphic-operator

function scale(value, factor) {
  return value * factor; // expect: polymorphic-operator
}
console.log(sum, label(2), total, mixed, scale(2, 3), scale(2n, 3n));
