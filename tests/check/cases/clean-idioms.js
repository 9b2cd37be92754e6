// Code that resembles the faults, but is not one.
class Box {
  constructor(value) {
    this.value = value;
  }
}
const boxes = [new Box(1).value, new Box("text").value];
const show = (value) => "value: " + value;
const parsed = JSON.parse(process.argv[2] ?? '{"a": 1}');
let guess = parsed.a + parsed.b;
guess = guess + parsed.c;

const counts = {};
for (const word of ["a", "b", "a"]) counts[word] = (counts[word] ?? 0) + 1;
for (const word of Object.keys(counts)) delete counts[word];

const api = {};
api.twice = (n) => n * 2;
console.log(api.twice(2));
api.thrice = (n) => n * 3;

function makePoint(x, y) {
  const point = {};
  point.x = x;
  point.y = y;
  return point;
}

function smooth(values) {
  const result = new Array(values.length);
  for (let i = 0; i < values.length; i++) {
    const before = i > 0 ? values[i - 1] : 0;
    result[i] = before + (values[i + 1] ?? 0);
  }
  const table = new Array(values.length + 1);
  table[0] = 0;
  for (let i = 1; i <= values.length; i++) table[i] = table[i - 1] + values[i - 1];
  for (let i = 0; i < values.length - 1; i++) result[i] += values[i + 1];
  return result;
}

const rows = [];
for (let i = 0; i < 1000; i++) {
  const cell = { hits: 0, misses: 0 };
  const scratch = [0, 0];
  scratch[i % 2]++;
  rows.push(cell, makePoint(i, scratch[0]).x > 3 ? cell : null);
}

class Service {
  onStop = () => this;
}
console.log(boxes, show(1), show("one"), guess, smooth([1, 2, 3]), new Service().onStop());

const sizes = [1, 2].map((side) => ({
  side,
  get area() {
    return side * side;
  },
  label: "square",
}));
console.log(sizes[0].label);

function recorder(settings) {
  return (text) => {
    const entry = { text };
    if (settings.timed) entry.time = Date.now();
    return entry;
  };
}
console.log(["a", "b"].map(recorder({ timed: process.argv.length > 2 })).map((each) => each.text));

const second = (list) => (list.length > 1 ? list[1] : 0);
console.log(second([5]));
