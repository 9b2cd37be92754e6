const assert = require("node:assert");
const { show, showAsync } = require("./show");

const thrower = (error) => () => {
  throw error;
};
const circular = () => ((a) => (a.self = a))({});
const numbers = (changed) => Array.from({ length: 20 }, (_, i) => (i === changed ? -1 : i));
function falsy() {
  assert.ok(1 > 2);
}

show(
  falsy,
  () => assert(0, "why"),
  () => assert(0, new RangeError("own")),
  () => [
    assert.equal(1, "1"),
    assert.deepEqual({ a: [1] }, { a: ["1"] }),
    assert.deepStrictEqual(circular(), circular()),
    assert.notDeepStrictEqual([0], [-0]),
  ],
  () => assert.equal(1, 2),
  () => assert.strictEqual(1, "1"),
  () => assert.strictEqual("a long string", "a long strung"),
  () => assert.strictEqual(1, 2, "why"),
  () => assert.strictEqual({}, {}),
  () => assert.strictEqual({ a: 1 }, null),
  () => assert.notStrictEqual(1, 1),
  () => assert.deepStrictEqual({ a: 1, b: [1, 2], c: "x" }, { a: 1, b: [1, 3, 4] }),
  () => assert.deepStrictEqual(numbers(10), numbers()),
  () => assert.deepStrictEqual(new Map([[1, {}]]), new Map([[1, []]])),
  () => assert.notDeepStrictEqual({ a: 1 }, { a: 1 }),
  () => assert.deepEqual([1], [2]),
  () => assert.partialDeepStrictEqual({ a: [1, 2, 3], b: 1 }, { a: [1, 3] }),
  () => assert.strict.equal(1, "1"),
  () => assert.match("abc", /x/),
  () => assert.doesNotMatch("abc", /b/),
  () => assert.fail(),
  () => assert.ifError(new Error("left over")),
  () =>
    [
      TypeError,
      /^TypeError: bad$/,
      { message: /ba/, name: "TypeError" },
      (error) => error.message === "bad",
    ].map((expected) => assert.throws(thrower(new TypeError("bad")), expected)),
  () => assert.throws(() => {}, TypeError, "why"),
  () => assert.throws(thrower(new Error("a")), TypeError),
  () => assert.throws(thrower(new Error("a")), /b/),
  () => assert.throws(thrower(new Error("a")), { message: "b" }),
  () => assert.doesNotThrow(thrower(new Error("a"))),
  () =>
    (({ name, code, actual, expected, operator, generatedMessage }) => [
      name,
      code,
      actual,
      expected,
      operator,
      generatedMessage,
    ])(new assert.AssertionError({ actual: 1, expected: 2, operator: "<" })),
);
showAsync(
  () => assert.rejects(Promise.reject(new Error("a")), { message: "a" }),
  () => assert.rejects(async () => {}),
  () => assert.doesNotReject(async () => Promise.reject(new Error("a"))),
);
