// assert: checks that throw an AssertionError.
//
// Packages import it for checks that pass, so what describes a failure is loaded only then.
const { inspect, kindOf } = require("binding/values");
const {
  checkFunction,
  codedError,
  describeReceived,
  invalidType,
  missingArguments,
} = require("internal/errors");
const { defineLazy } = require("internal/properties");

const comparisons = () => require("internal/util/deep_equal");
const isRegExp = (value) => kindOf(value) === "RegExp";

// `generated` is the message to use if the caller gave none.
function failure(details, generated) {
  if (details.message instanceof Error) return details.message;
  const error = new assert.AssertionError({ ...details, message: details.message ?? generated });
  error.generatedMessage = details.message == null;
  return error;
}

const checkingTruth = () =>
  function ok(actual, message) {
    if (actual) return;
    const generated =
      arguments.length === 0
        ? "No value argument passed to `assert.ok()`"
        : require("internal/assert/source").describeFalsyCall(ok);
    throw failure({ actual, expected: true, message, operator: "==", stackStartFn: ok }, generated);
  };

const assert = checkingTruth();

function defineComparison(name, operator, holds) {
  assert[name] = {
    [name](actual, expected, message) {
      if (arguments.length < 2) throw missingArguments("actual", "expected");
      if (!holds(actual, expected))
        throw failure({ actual, expected, message, operator, stackStartFn: assert[name] });
    },
  }[name];
}

function defineBothWays(name, operators, holds) {
  const opposite = `not${name[0].toUpperCase()}${name.slice(1)}`;
  defineComparison(name, operators?.[0] ?? name, holds);
  defineComparison(opposite, operators?.[1] ?? opposite, (a, b) => !holds(a, b));
}
defineBothWays("equal", ["==", "!="], (a, b) => a == b || Object.is(a, b));
defineBothWays("strictEqual", null, Object.is);
defineBothWays("deepEqual", null, (a, b) => comparisons().isDeepEqual(a, b));
defineBothWays("deepStrictEqual", null, (a, b) => comparisons().isDeepStrictEqual(a, b));
defineComparison("partialDeepStrictEqual", "partialDeepStrictEqual", (a, b) =>
  comparisons().isPartiallyEqual(a, b),
);

function describeMismatch(text, pattern, shouldMatch) {
  if (typeof text !== "string")
    return `The "string" argument must be of type string. Received type ${typeof text} (${inspect(text)})`;
  const verdict = shouldMatch ? "did not match" : "was expected to not match";
  return `The input ${verdict} the regular expression ${pattern}. Input:\n\n${inspect(text)}\n`;
}

const matching = (operator, shouldMatch) => (actual, expected, message) => {
  if (!isRegExp(expected)) throw invalidType("regexp", "an instance of RegExp", expected);
  if (typeof actual === "string" && (expected.exec(actual) !== null) === shouldMatch) return;
  throw failure(
    { actual, expected, message, operator, stackStartFn: assert[operator] },
    describeMismatch(actual, expected, shouldMatch),
  );
};

class Comparison {}

// What is wrong with the error that was thrown, or undefined.
function objectionTo(actual, expected) {
  if (isRegExp(expected))
    return expected.exec(String(actual))
      ? undefined
      : describeMismatch(String(actual), expected, true);
  const { describeDifference } = require("internal/assert/error");
  if (typeof expected === "object") {
    if (Object(actual) !== actual) return describeDifference(actual, expected, "deepStrictEqual");
    const keys = [
      ...Object.keys(expected),
      ...(expected instanceof Error ? ["name", "message"] : []),
    ];
    const isMatched = (key) =>
      typeof actual[key] === "string" && isRegExp(expected[key]) && expected[key].exec(actual[key]);
    if (
      keys.every(
        (key) =>
          isMatched(key) ||
          (key in actual && comparisons().isDeepStrictEqual(actual[key], expected[key])),
      )
    )
      return undefined;
    const pick = (source) =>
      Object.assign(
        new Comparison(),
        ...keys.map(
          (key) => key in source && { [key]: isMatched(key) ? actual[key] : source[key] },
        ),
      );
    return describeDifference(pick(actual), pick(expected), "deepStrictEqual");
  }
  if (expected.prototype !== undefined && actual instanceof expected) return undefined;
  if (Object.prototype.isPrototypeOf.call(Error, expected)) {
    const received =
      actual instanceof Error
        ? `"${actual.constructor.name}"${actual.message && `\n\nError message:\n\n${actual.message}`}`
        : `"${inspect(actual, { depth: -1 })}"`;
    return `The error is expected to be an instance of "${expected.name}". Received ${received}`;
  }
  const verdict = expected.call({}, actual);
  if (verdict === true) return undefined;
  const caught = actual instanceof Error ? `\n\nCaught error:\n\n${actual}` : "";
  return `The ${expected.name && `"${expected.name}" `}validation function is expected to return "true". Received ${inspect(verdict)}${caught}`;
}

const nounOf = (operator) => (/reject/i.test(operator) ? "rejection" : "exception");

// `thrown` is an array of the error, or an empty one.
function expectError(operator, thrown, expected, message) {
  if (typeof expected === "string") [expected, message] = [undefined, expected];
  const details = { actual: thrown[0], expected, operator, stackStartFn: assert[operator] };
  if (thrown.length === 0) {
    const which = expected?.name ? ` (${expected.name})` : "";
    throw failure({
      ...details,
      message: `Missing expected ${nounOf(operator)}${which}${message ? `: ${message}` : "."}`,
    });
  }
  const objection = expected == null ? undefined : objectionTo(thrown[0], expected);
  if (objection !== undefined) throw failure({ ...details, message }, objection);
}

function expectNoError(operator, thrown, expected, message) {
  if (thrown.length === 0) return;
  if (typeof expected === "string") [expected, message] = [undefined, expected];
  const [actual] = thrown;
  if (expected && objectionTo(actual, expected) !== undefined) throw actual;
  const text = `Got unwanted ${nounOf(operator)}${message ? `: ${message}` : "."}\nActual message: "${actual?.message}"`;
  throw failure({ actual, expected, operator, message: text, stackStartFn: assert[operator] });
}

function catchThrown(action) {
  checkFunction(action, "fn");
  try {
    action();
    return [];
  } catch (error) {
    return [error];
  }
}

function catchRejection(action) {
  const promise = typeof action === "function" ? action() : action;
  if (typeof promise?.then === "function")
    return promise.then(
      () => [],
      (error) => [error],
    );
  if (promise === action)
    throw invalidType("promiseFn", "of type function or an instance of Promise", action);
  const message = `Expected instance of Promise to be returned from the "promiseFn" function but got ${describeReceived(promise)}.`;
  throw codedError(TypeError, "ERR_INVALID_RETURN_VALUE", message);
}

Object.assign(assert, {
  ok: assert,
  fail(message) {
    throw failure({ message, operator: "fail", stackStartFn: assert.fail }, "Failed");
  },
  match: matching("match", true),
  doesNotMatch: matching("doesNotMatch", false),
  throws: (action, ...rest) => expectError("throws", catchThrown(action), ...rest),
  doesNotThrow: (action, ...rest) => expectNoError("doesNotThrow", catchThrown(action), ...rest),
  rejects: async (action, ...rest) => expectError("rejects", await catchRejection(action), ...rest),
  doesNotReject: async (action, ...rest) =>
    expectNoError("doesNotReject", await catchRejection(action), ...rest),
  ifError(actual) {
    if (actual == null) return;
    const shown =
      typeof actual.message === "string"
        ? actual.message || actual.constructor.name
        : inspect(actual);
    throw failure({
      actual,
      expected: null,
      operator: "ifError",
      message: `ifError got unwanted exception: ${shown}`,
      stackStartFn: assert.ifError,
    });
  },
});

const strict = Object.assign(checkingTruth(), assert, {
  equal: assert.strictEqual,
  notEqual: assert.notStrictEqual,
  deepEqual: assert.deepStrictEqual,
  notDeepEqual: assert.notDeepStrictEqual,
});
for (const variant of [assert, strict]) {
  variant.strict = strict;
  defineLazy(variant, "internal/assert/error", "AssertionError");
}

module.exports = assert;
