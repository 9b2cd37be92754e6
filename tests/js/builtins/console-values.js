// console.log shows values as Node does.
Error.stackTraceLimit = 0;
class Point { constructor() { this.x = 1; this.y = -0; } }
class Failure extends Error {}
class ParseError extends SyntaxError {}
class Table extends Map {}
class List extends Array {}
const cycle = { name: "outer", list: [] };
cycle.list.push(cycle, { cycle });
const sparse = [1, , , 4];
sparse[1e6] = 5;
const values = [
  [1n, Symbol("s"), null, undefined, "it's", 'say "x" it\'s', "\n\u0001\ud800"],
  new Point(), Point, List, class {}, function* named() {}, async () => {}, Math.max,
  { a: { b: { c: { d: 1 }, e: [1], f: [], g: new Map(), h: new Point() } } },
  { "a-b": 1, $c: 2, 3: 3, [Symbol("k")]: 4, get g() { return 1; }, set s(v) {}, ["__proto__"]: 5 },
  cycle, sparse, [, 1, ,], new Array(5), Object.assign([1, 2], { extra: true }),
  Array.from({ length: 120 }, (_, i) => i * 37), Array.from({ length: 26 }, (_, i) => "word".repeat(i % 3)),
  Array.from({ length: 8 }, (_, i) => ({ i })), Array.from({ length: 7 }, (_, i) => [i, i / 4]),
  { text: "a long line of text that goes on and on\n".repeat(3) },
  { first: "x".repeat(30), second: "y".repeat(30), third: 3 },
  new Map([["k", { v: 1 }], [{}, new Set([1, "a"])]]), new Table([[1, 2]]), List.of(1, 2), new Set(),
  new Map([[1, 2]]).entries(), new Map([[1, 2]]).keys(), new Set([1]).values(), new Set().values(), [].values(),
  new WeakMap(), new Uint8Array(3), new Float64Array([0.5, -0]), new BigInt64Array(1), new Int32Array(0),
  new ArrayBuffer(60), new DataView(new ArrayBuffer(2)),
  Object.create(null), Object.assign(Object.create(null), { a: 1 }), Object.create(Object.create(null)),
  Object.setPrototypeOf([1], null), Object.setPrototypeOf(function f() {}, null), Math, JSON,
  { [Symbol.toStringTag]: "Tag" }, Object(1), Object("ab"), Object(false), Object(Symbol("w")), Object(2n),
  new Date(0), new Date(NaN), /a\/b/gi, Object.assign(/x/, { note: 1 }), Object.assign(() => {}, { a: 1 }),
  new Error("plain"), new Failure("sub"), new ParseError("named"), new Error("outer", { cause: "inner" }),
  Object.assign(new TypeError("coded"), { code: "E1" }), new AggregateError([1], "many"),
  { nested: new RangeError("two\nlines") },
  Promise.resolve([1]), new Promise(() => {}), (function* () {})(), (function () { return arguments; })(1, 2),
  new Proxy({ a: 1 }, {}), { [Symbol.for("nodejs.util.inspect.custom")]: () => "custom" },
  [[1, [2, [3, [4]]]]], ["日本語", "中文", "한국어", "a", "bb", "ccc", "é"],
];
for (const value of values) console.log(value);

console.log("%s|%s|%s|%s|%d|%i|%f|%j|%O|%c|%%|%x", "a", -0, { a: { b: 1 } }, { toString: () => "own" },
  "0x10", 2.9, "1.5x", { j: [1] }, [1], "css", "extra", 1);
console.log("100%", 5, "%s");
console.log("%s and %s", "one");
console.log("%%");
console.log();
console.group("group");
console.log({ a: 1 }, "two\nlines");
console.groupEnd();
console.count();
console.count();
console.dir({ a: { b: { c: { d: 1 } } } }, { depth: null });
console.table([{ a: 1, b: "x" }, { a: 22, c: [1] }, 3]);
console.table({ row: { a: 1, b: 2 } }, ["b"]);
