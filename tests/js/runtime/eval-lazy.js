// The functions of a long evaluated text get their bytecode one by one, in any order.
const filler = Array.from({ length: 150 }, (_, i) => `function f${i}(x) { return () => x + ${i} + "s${i}"; }`);
const library = (0, eval)(`(function () {
  ${filler.join("\n")}
  let count = 0;
  const bump = () => ++count;
  function Point(x, y) { this.x = x; this.y = y; this.z = 0; this.w = 0; this.v = bump(); }
  class Base { #secret = 5; static made = 0; constructor() { Base.made++; } get secret() { return this.#secret; } }
  class Derived extends Base { extra = () => super.secret + 1; }
  function* numbers(end) { for (let i = 0; i < end; i++) yield i; }
  function peek(text) { const local = 40; return eval(text); }
  function choose(x) { switch (x) { case 0: return "a"; case 1: return "b"; case 2: return "c"; case 3: return "d"; default: return 9n; } }
  function hot(n) { let sum = 0; for (let i = 0; i < n; i++) sum += i < n - 1 ? small(i) : rare(i); return sum; }
  function small(i) { return i & 3; }
  function rare(i) { return new Point(i, 1).y; }
  function fail() { throw new Error("late"); }
  return { all: [${filler.map((_, i) => `f${i}`)}], Point, Derived, numbers, peek, choose, hot, fail, bump };
})()`);

console.log(library.Point.length, library.Point.name, String(library.fail));
console.log(new library.Point(1, 2), new library.Derived().extra());
console.log(library.all.toReversed().filter((_, i) => i % 3 === 0).map((f) => f(1)()).join());
console.log([...library.numbers(3)], library.peek("local + count + bump()"), [1, 3, 7].map(library.choose));
try {
  library.fail();
} catch (error) {
  console.log(error.stack.split("\n")[1].includes("fail"));
}
console.log(library.hot(30), library.hot(50000));
console.log(library.all.map((f) => f(2)()).join().length);

// Later texts push out the syntax trees of earlier ones, which are then parsed again.
const outer = "outer";
const libraries = Array.from({ length: 40 }, (_, i) =>
  eval(`${filler.join("\n")}; [f${i}, () => outer + f${i + 1}(1)(), f${i + 2}(0)]`),
);
console.log(libraries.map(([first, second, third]) => third() + first(0)() + second()).join());
