// Each site runs hot, then the objects or prototypes behind its cache change.
function hot(f) {
  let result;
  for (let i = 0; i < 20; i++) result = f();
  return result;
}

const grandparent = { x: "grandparent" };
const parent = Object.create(grandparent);
const child = Object.create(parent);
const read = () => child.x;
const steps = [
  () => {},
  () => (grandparent.x = "rewritten"),
  () => (parent.x = "shadowed"),
  () => Object.defineProperty(parent, "x", { get: () => "getter", configurable: true }),
  () => delete parent.x,
  () => Array.from({ length: 100 }, (_, i) => (grandparent["k" + i] = i)),
  () => (grandparent.x = "after the table grew"),
  () => Object.setPrototypeOf(parent, { x: "new chain" }),
  () => Object.setPrototypeOf(parent, null),
  () => Object.setPrototypeOf(parent, new Proxy({}, { get: () => "proxy" })),
];
for (const step of steps) {
  step();
  console.log(hot(read));
}

function Point() {
  this.x = 1;
}
const describe = () => JSON.stringify(new Point());
console.log(hot(describe));
Object.defineProperty(Point.prototype, "x", { set(v) { this.y = v; }, configurable: true });
console.log(hot(describe));
Object.defineProperty(Point.prototype, "x", { value: 0, writable: false });
console.log(hot(describe));
for (let i = 0; i < 3; i++) {
  Point.prototype = { tag: i };
  console.log(hot(() => new Point().tag));
}

const many = Array.from({ length: 12 }, (_, i) => ({ ["own" + i]: 0, value: i }));
console.log(hot(() => many.reduce((sum, object) => sum + object.value + (object.late ?? 0), 0)));
Object.prototype.late = 100;
console.log(hot(() => many.reduce((sum, object) => sum + object.value + (object.late ?? 0), 0)));
delete Object.prototype.late;

const table = { a: 1, b: 2, c: 3 };
delete table.a;
const bump = () => (table.b += 1, table.b);
console.log(hot(bump));
Object.freeze(table);
console.log(hot(bump));

globalThis.counter = 0;
const count = () => ++counter;
console.log(hot(count));
Object.defineProperty(globalThis, "counter", { writable: false });
console.log(hot(count), counter);

// Arrays, typed arrays and plain objects in dictionary mode can share a shape.
const lengthOf = (object) => object.length;
const plain = Object.assign(Object.create(Array.prototype), { a: 1, b: 2 });
delete plain.a;
const sparse = [];
sparse[5000] = 1;
console.log([plain, sparse, plain, "abc", new Uint8Array(7), sparse].map(lengthOf).join());

const probe = Object.create(grandparent);
console.log(hot(() => "added" in probe));
grandparent.added = undefined;
console.log(hot(() => "added" in probe));

// Converting the key must not change which object `super` reads from.
const home = {
  __proto__: { count: 1 },
  bumpSuper() {
    return ++super[{ toString: () => (Object.setPrototypeOf(home, { count: -1 }), "count") }];
  },
};
console.log(home.bumpSuper());
