// Generators and a program's own iterators are inlined into their loops, and leave them at any point.
function* range(from, to, step) {
  for (let i = from; i < to; i += step) yield i;
  return "end";
}
function* grid(rows, columns, skip) {
  for (let row = 0; row < rows; row++)
    for (let column = 0; column < columns; column++) if (!skip(row, column)) yield row * 10 + column;
}
function* guarded(items, log) {
  try {
    for (const item of items) yield item.valueOf();
  } finally {
    log.push("closed");
  }
}
function* adder(total) {
  for (;;) total += yield total;
}
function* twice(inner) {
  yield* inner();
  yield* inner();
}
const countTo = (end, step) => ({
  [Symbol.iterator]() {
    let i = 0;
    return { next: () => (i < end ? { done: false, value: (i += step) } : { done: true }) };
  },
});
class Cursor {
  constructor(items, log) {
    this.items = items;
    this.log = log;
    this.at = 0;
  }
  [Symbol.iterator]() {
    return this;
  }
  next() {
    if (this.at === this.items.length) return { value: undefined, done: true };
    const item = this.items[this.at++];
    return item.raw ?? { value: item.valueOf(), done: false };
  }
  return() {
    this.log.push("returned");
    return {};
  }
}
class Bag {
  constructor(items) {
    this.items = items;
  }
  *[Symbol.iterator]() {
    for (let i = 0; i < this.items.length; i++) yield this.items[i];
  }
}

const cases = {
  sum(from, to, step) {
    let sum = 0;
    for (const x of range(from, to, step)) sum += x;
    return sum;
  },
  nested(skip) {
    let text = "";
    for (const cell of grid(3, 3, skip)) text += `${cell} `;
    return text;
  },
  broken(stop, during) {
    const generator = range(0, 5, 1);
    for (const x of generator) if (x === stop || during(generator)) break;
    return JSON.stringify([generator.next(), generator.next()]);
  },
  first(to) {
    for (const x of range(2, to, 1)) if (x % 4 === 0) return x;
  },
  closing(items, log, stop) {
    for (const item of guarded(items, log)) if (item === stop) throw new Error("stopped");
  },
  failing(skip) {
    const generator = grid(2, 2, skip);
    let count = 0;
    try {
      for (const cell of generator) count += cell;
    } catch (error) {
      return `${error.message} ${generator.next().done}`;
    }
    return count;
  },
  passed(generator) {
    let sum = 0;
    for (const x of generator) sum += x;
    return sum;
  },
  sent(values) {
    const generator = adder(1);
    let last = generator.next();
    for (const value of values) last = generator.next(value);
    return last.value;
  },
  stepped(generator, count) {
    let text = "";
    for (let i = 0; i < count; i++) {
      const { value, done } = generator.next();
      text += `${value}:${done} `;
    }
    return text;
  },
  counted(end, step) {
    let sum = 0;
    for (const x of countTo(end, step)) sum += x;
    return sum;
  },
  cursor(items, log, stop) {
    for (const item of new Cursor(items, log)) if (log.push(item) === stop) break;
  },
  rest(items, log) {
    const [head = log.push("default"), ...tail] = new Cursor(items, log);
    return `${head}|${tail}`;
  },
  spread(to, items) {
    return [-1, ...range(0, to, 1), ...guarded(items, [])].join();
  },
  delegated(inner, sent) {
    const generator = twice(inner);
    return [generator.next(), generator.next(sent), generator.next(), ...generator].map((step) => step.value ?? step).join();
  },
  bag(bag) {
    let sum = 0;
    for (const item of bag) sum += item;
    return sum;
  },
};
const never = () => false;
function logged(run) {
  const log = [];
  try {
    log.push(run(log));
  } catch (error) {
    log.push(`${error.name}: ${error.message}`);
  }
  return log.join();
}
const all = () => [
  cases.sum(0, 5, 1),
  cases.nested((row, column) => row === column),
  cases.broken(2, never),
  cases.first(9),
  logged((log) => cases.closing([1, 2, 3], log, 0)),
  cases.failing(never),
  cases.passed(range(0, 4, 1)),
  cases.sent([1, 2, 3]),
  cases.stepped(range(0, 2, 1), 3),
  cases.counted(6, 2),
  logged((log) => cases.cursor([1, 2, 3], log, 2)),
  logged((log) => cases.cursor([1, 2], log, 9)),
  logged((log) => cases.rest([1, 2, 3], log)),
  cases.bag(new Bag([1, 2, 3])),
  cases.spread(3, [7]),
  cases.delegated(() => range(0, 3, 1), 1),
];
for (let i = 0; i < 3000; i++) all();
console.log(all());

const fail = () => {
  throw new Error("failed");
};
console.log(cases.sum(2147483645, 2147483650, 1), cases.sum(0, 2, 0.5), cases.sum("1", 200, 1), cases.first(3));
console.log(cases.nested(never), cases.broken(9, never), cases.broken(9, (generator) => generator.next().value === 3));
console.log(cases.broken(9, (generator) => (generator.return = () => ({}))));
console.log(logged((log) => cases.closing([1, 2], log, 2)), logged((log) => cases.closing([1, null], log, 0)));
console.log(cases.failing((row) => row === 1 && fail()));
const reentered = grid(2, 2, () => cases.passed(reentered));
console.log(logged(() => cases.passed(reentered)), cases.passed(reentered), cases.passed(grid(2, 2, never)));
console.log(cases.sent([1, 0.5, "a"]), cases.stepped(range(0.5, 2, 1), 5), cases.stepped([7].values(), 2));
console.log(cases.counted(2, 0.5), cases.counted(2 ** 32, 2 ** 30), cases.counted(100, "1"));
for (const odd of [{ valueOf: fail }, { raw: 5 }, { raw: { done: 1 } }, { raw: { get value() { return "got"; } } }])
  console.log(logged((log) => cases.cursor([1, odd, 3], log, 9)), logged((log) => cases.rest([1, 2, odd, 3], log)));
console.log(logged((log) => cases.rest([], log)), cases.bag(new Bag([0.5, "x"])), cases.bag([4, 5]));
console.log(cases.spread(0, [0.5, "a"]), logged(() => cases.spread(2, [{ valueOf: fail }])), cases.delegated(() => [1, 2, 3]));
console.log(logged(() => cases.delegated(() => grid(2, 2, (row) => row === 1 && fail()))));
console.log(countTo(1, 1)[Symbol.iterator].name);

Bag.prototype[Symbol.iterator] = () => 5;
console.log(logged(() => cases.bag(new Bag([1]))));
Bag.prototype[Symbol.iterator] = () => countTo(3, 1)[Symbol.iterator]();
const prototype = Object.getPrototypeOf(range.prototype);
const { next } = prototype;
range.prototype.next = function () {
  next.call(this);
  return next.call(this);
};
console.log(all());
range.prototype = Object.create(prototype, { return: { value: () => ({}) } });
console.log(all(), range(0, 1, 1) instanceof range);
range.prototype = null;
console.log(all(), Object.getPrototypeOf(range(0, 1, 1)) === prototype);
