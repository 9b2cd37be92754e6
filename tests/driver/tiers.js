// Asserts that optimizations happen. It needs --test-intrinsics, and prints what fails.
/* global $kiln, setTimeout */
function check(what, actual, expected) {
  if (actual !== expected) console.log(`${what}: ${actual}, not ${expected}`);
}

// Calls until the function is in the tier, and gives the tier that it has reached.
function heat(tier, f, call) {
  for (let round = 0; round < 200 && $kiln.tierOf(f) !== tier; round++)
    for (let i = 0; i < 100; i++) call(f, i);
  return $kiln.tierOf(f);
}
// Each has a call site of its own, which cannot inline: Reflect.apply is native.
const callWith = (make) => (f, i) => Reflect.apply(f, undefined, make(i));

const makePoint = () => class { constructor(x) { this.x = x; } };
const [First, Second] = [makePoint(), makePoint()];
check("one class", $kiln.haveSameShape(new First(1), new First("a")), true);
check("two classes", $kiln.haveSameShape(new First(1), new Second(1)), false);
check("their layouts", $kiln.haveSameLayout(new First(1), new Second(1)), true);
const shrunk = { a: 1, b: 2, c: 3 };
check("a literal", $kiln.isDictionary(shrunk), false);
delete shrunk.a;
check("after one delete", $kiln.isDictionary(shrunk), false);
delete shrunk.b;
check("after two", $kiln.isDictionary(shrunk), true);
const list = [1, 2];
check("integers", $kiln.elementKind(list), "int32");
list.push(0.5);
check("a fraction", $kiln.elementKind(list), "double");
list[5] = "x";
check("a gap", $kiln.elementKind(list), "holey any");

const add = new Function("a", "b", "return a + b");
check("new", $kiln.tierOf(add), "interpreter");
check("warm", heat("baseline", add, callWith((i) => [i, 1])), "baseline");
check("hot", heat("jit", add, callWith((i) => [i, 1])), "jit");
check("retired", heat("baseline", add, callWith(() => ["a", "b"])), "baseline");
check("hot again", heat("jit", add, callWith(() => ["a", "b"])), "jit");

// A site that keeps failing ends up generic, and then stays optimized.
const read = (0, eval)("(object) => object.x");
let key = 0;
const unlike = callWith(() => [{ ["k" + (key++ >> 9)]: 0, x: 1 }]);
for (let i = 0; i < 40; i++) {
  heat("jit", read, unlike);
  for (let call = 0; call < 600; call++) unlike(read);
}
check("generic", $kiln.tierOf(read), "jit");

// Optimized code holds a scope's constants in place, but does not keep them alive.
function makeReader() {
  const table = new Int32Array(4);
  return [(i) => table[i & 3], new WeakRef(table)];
}
function heatReader() {
  const [reader, table] = makeReader();
  check("a reader", heat("jit", reader, callWith((i) => [i])), "jit");
  return table;
}
const table = heatReader();
setTimeout(() => {
  $kiln.gc();
  check("its table", table.deref(), undefined);
  check("its code", $kiln.tierOf(makeReader()[0]), "baseline");
  console.log("done");
});
