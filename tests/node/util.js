const util = require("node:util");
const { show, showAsync } = require("./show");

const { format, inspect, parseArgs, styleText, types } = util;
const nested = {
  b: [1, { c: "x", d: null }],
  a: new Map([[1n, new Set([undefined])]]),
  f() {},
  get g() {
    return 1;
  },
  s: Symbol("s"),
};
for (const options of [
  { colors: true },
  { compact: false },
  { compact: true, breakLength: 30 },
  { compact: 1 },
  { breakLength: 20 },
  { depth: 0 },
  { sorted: true, getters: true },
  { maxArrayLength: 1, maxStringLength: 0 },
])
  console.log(inspect(nested, options));
console.log(
  inspect(
    Array.from({ length: 30 }, (_, i) => i * 1000),
    { colors: true, numericSeparator: true },
  ),
);
class Box {
  [inspect.custom](depth, options, inner) {
    return `${options.stylize("Box", "special")}<${depth} ${options.extra} ${inner({ a: { b: 1 } }, { ...options, depth: 0 })}>`;
  }
}
const options = {
  verbose: { type: "boolean", short: "v", multiple: true },
  out: { type: "string", short: "o", default: "-" },
  color: { type: "boolean" },
};
const parse = (line, config) => parseArgs({ args: line.split(" "), options, ...config });
const samples = [
  new Date(),
  /a/,
  new Map(),
  new Set().values(),
  Promise.resolve(),
  new Proxy({}, {}),
  Object(1n),
  new Error(),
  Buffer.alloc(1),
  new DataView(new ArrayBuffer(1)),
  new SharedArrayBuffer(1),
  async function* () {},
  (function () {
    return arguments;
  })(),
  1,
];
function Child() {}
util.inherits(Child, Array);

show(
  () => [
    inspect([new Box()], { extra: 1, colors: true }),
    inspect(new Box(), { customInspect: false }),
  ],
  () => [
    inspect({ a: { b: {} } }, false, 0),
    inspect(new Proxy({ a: 1 }, {}), { showProxy: true }),
    inspect(-1234.56789, { numericSeparator: true }),
  ],
  () =>
    format(
      "%s|%d|%i|%f|%j|%o|%O|%c|%%|%x",
      1n,
      "2",
      3.9,
      "4.5a",
      { a: 1 },
      [1],
      { b: 2 },
      "css",
      "rest",
      5,
    ),
  () => ((a) => format("%j", (a.a = a)))({}),
  () => [
    format(),
    format("%s"),
    format(1, "a"),
    util.formatWithOptions({ colors: true }, "%s %O", 1, 2, "a", null),
  ],
  () => (
    (inspect.defaultOptions.depth = 0),
    [inspect({ a: { b: 1 } }), format({ a: [1] }), (inspect.defaultOptions.depth = 2)]
  ),
  () => parse("-vvofile a --color -- -x", { allowPositionals: true, tokens: true }),
  () => parse("--out=a=b --no-color", { allowNegative: true }),
  () => parse("--what=1 -x y", { strict: false }),
  () => parse("--what"),
  () => parse("-x", { allowPositionals: true }),
  () => parse("file"),
  () => parse("-o"),
  () => parse("-o -v"),
  () => parse("--color=1"),
  () => [
    styleText("red", "a"),
    styleText(["bold", "bgBlueBright"], "a", { validateStream: false }),
    styleText("red", styleText("green", "a", { validateStream: false }) + "b", {
      validateStream: false,
    }),
  ],
  () => util.stripVTControlCharacters("\x1b[1;31ma\x1b[0m\x1b]8;;http://x\x07b\x1b]8;;\x07\x1b[2K"),
  () =>
    samples.map((value) =>
      Object.keys(types)
        .filter((name) => types[name](value))
        .sort()
        .join(),
    ),
  () => [new Child() instanceof Array, Child.super_ === Array],
  () => util.inherits(Child, undefined),
  () => [
    util.getSystemErrorName(-2),
    util.getSystemErrorMap().get(-13),
    util.toUSVString("\ud800"),
  ],
  () => util.parseEnv("# c\nA=1 # d\nexport B = 'x#y'\nC=\"a\\nb\"\nD="),
  () =>
    [
      [[1], ["1"]],
      [NaN, NaN],
      [0, -0],
      [{ a: 1 }, { __proto__: null, a: 1 }],
      [new Set([{}]), new Set([{}])],
      [
        [, 1],
        [undefined, 1],
      ],
      [new Error("a"), new Error("b")],
    ].map(([a, b]) => util.isDeepStrictEqual(a, b)),
  () => util.debuglog("nothing").enabled,
  () => util.promisify(1),
  () =>
    structuredClone({
      a: [1, , new Date(0)],
      m: new Map([[{}, /x/g]]),
      t: new Uint8Array([1, 2]).subarray(1),
      b: Buffer.alloc(1),
      n: Object(1),
    }),
  () =>
    ((a) => ((a.self = a), structuredClone(a)))(
      new (class Point {
        x = 1;
      })(),
    ),
  () =>
    ((e) => [e instanceof RangeError, e.message, e.cause, e.extra])(
      structuredClone(Object.assign(new RangeError("m", { cause: 1 }), { extra: 2 })),
    ),
  () =>
    ((b) => [structuredClone(b, { transfer: [b] }).byteLength, b.byteLength])(new ArrayBuffer(3)),
  () => structuredClone({ f: () => 1 }),
  () => structuredClone(new WeakMap()),
);
showAsync(
  () => util.promisify((a, done) => done(null, a + 1))(1),
  () => util.promisify((done) => done(new TypeError("no")))(),
  () => util.promisify(setTimeout)(1, "late"),
  () => util.promisify(setImmediate)("soon"),
  () =>
    new Promise((resolve) =>
      util.callbackify(async () => Promise.reject(null))((error) =>
        resolve([error.code, error.reason]),
      ),
    ),
  () =>
    new Promise((resolve) => {
      process
        .removeAllListeners("warning")
        .on("warning", ({ name, code, message }) => resolve([name, code, message]));
      util.deprecate(() => {}, "old", "OLD1")();
    }),
);
