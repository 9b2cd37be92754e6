// Shapes that diverge in factories, helpers and subclasses.
function makeUser(name, email) {
  const user = { name, visits: 0 };
  if (email) user.email = email; // expect: shape-divergence
  return user;
}
for (const user of [makeUser("Ada", "ada@example.org"), makeUser("Ben")]) user.visits++;

function Span(from, to) {
  if (from < to) {
    this.low = from;
    this.high = to;
  } else {
    this.high = from; // expect: shape-divergence
    this.low = to;
  }
}
const width = (span) => span.high - span.low;
for (let i = 0; i < 9; i++) width(new Span(i, 4));

const origin = () => ({ x: 0, y: 0 });
const flipped = (x, y) => ({ y, x }); // expect: shape-divergence
const norm = (point) => point.x + point.y;
console.log(norm(origin()), norm(flipped(1, 2)));

function visit(vertex) {
  vertex.seen = true; // expect: late-property
}
function forget(vertex) {
  delete vertex.cost; // expect: delete-property
}
const vertices = [];
for (let i = 0; i < 50; i++) vertices.push({ id: i, cost: i * 2 });
for (const vertex of vertices) if (vertex.id % 2) visit(vertex);
forget(vertices[0]);

class Shape {
  describe = () => this.sides; // expect: closure-per-instance
  sides = 0;
}
class A extends Shape {}
class B extends Shape {}
class C extends Shape {}
class D extends Shape {}
class E extends Shape {}
const sidesOf = (shape) => shape.sides; // expect: megamorphic-access
console.log([new A(), new B(), new C(), new D(), new E()].map(sidesOf));

function counter(start) {
  return {
    value: start,
    next() { // expect: closure-per-instance
      return this.value++;
    },
  };
}
for (let i = 0; i < 100; i++) counter(i).next();

function copy(list) {
  return [].slice.call(list); // expect: array-like
}
function gather() {
  return copy(arguments);
}
console.log(gather(1, 2));

function upright(w, h) {
  const size = {};
  size.w = w;
  size.h = h;
  return size;
}
function sideways(w, h) {
  const size = {}; // expect: shape-divergence
  size.h = h;
  size.w = w;
  return size;
}
for (const size of [upright(1, 2), sideways(1, 2)]) console.log(size.w);

function Label(text, style) {
  this.text = text;
  if (style) {
    this.weight = style.weight; // expect: shape-divergence
    this.colour = style.colour;
  }
}
for (const each of [new Label("a"), new Label("b", { colour: 1, weight: 2 })]) console.log(each.text);
