// AssertionError, and the messages that it makes from the values.
const { inspect } = require("binding/values");
const { checkObject } = require("internal/errors");
const { customInspect, defineHidden } = require("internal/properties");

const HEADINGS = {
  strictEqual: "Expected values to be strictly equal:",
  deepStrictEqual: "Expected values to be strictly deep-equal:",
  partialDeepStrictEqual: "Expected values to be strictly deep-equal:",
  deepEqual: "Expected values to be loosely deep-equal:",
  notStrictEqual: 'Expected "actual" to be strictly unequal to:',
  notDeepStrictEqual: 'Expected "actual" not to be strictly deep-equal to:',
  notDeepEqual: 'Expected "actual" not to be loosely deep-equal to:',
};

const show = (value) =>
  inspect(value, {
    compact: false,
    customInspect: false,
    depth: 1000,
    maxArrayLength: Infinity,
    sorted: true,
    getters: true,
  });
const isObject = (value) => Object(value) === value;

// Pairs of a mark, which is "+", "-" or " ", and a line. It keeps a longest common subsequence.
function diffLines(actual, expected, ignoresCommas) {
  const isSame = (a, b) => a === b || (ignoresCommas && (`${a},` === b || a === `${b},`));
  const [rows, width] = [actual.length, expected.length + 1];
  const MOST_CELLS = 1e7;
  const common = new Uint32Array(rows * width <= MOST_CELLS ? (rows + 1) * width : 0);
  for (let i = rows - 1; i >= 0 && common.length > 0; i--) {
    for (let j = width - 2; j >= 0; j--) {
      const at = i * width + j;
      common[at] = isSame(actual[i], expected[j])
        ? common[at + width + 1] + 1
        : Math.max(common[at + width], common[at + 1]);
    }
  }
  const lines = [];
  for (let i = 0, j = 0; i < rows || j < width - 1;) {
    const hasBoth = i < rows && j < width - 1;
    if (hasBoth && isSame(actual[i], expected[j]))
      lines.push([" ", actual[i++].endsWith(",") ? actual[i - 1] : expected[j], j++]);
    else if (i < rows && !(hasBoth && common[(i + 1) * width + j] < common[i * width + j + 1]))
      lines.push(["+", actual[i++]]);
    else lines.push(["-", expected[j++]]);
  }
  return lines;
}

// Long runs of equal lines lose their middle.
function printDiff(lines) {
  const KEPT = 5;
  const printed = [];
  let run = [];
  let isAbridged = false;
  for (const [mark, line] of lines) {
    if (mark === " ") {
      run.push(`  ${line}`);
      continue;
    }
    isAbridged ||= run.length > KEPT + 2;
    printed.push(
      ...(run.length > KEPT + 2 ? [...run.slice(0, KEPT), "...", run.at(-1)] : run),
      `${mark} ${line}`,
    );
    run = [];
  }
  return `+ actual - expected${isAbridged ? "\n... Skipped lines" : ""}\n\n${[...printed, ...run.slice(0, KEPT)].join("\n")}\n`;
}

// `heading` replaces the first line, if it is given.
function describeDifference(actual, expected, operator, heading) {
  const [a, b] = [show(actual), show(expected)];
  const areObjects = isObject(actual) && isObject(expected);
  const usual =
    operator === "strictEqual" && areObjects
      ? 'Expected "actual" to be reference-equal to "expected":'
      : HEADINGS[operator];
  if (
    !areObjects &&
    !a.includes("\n") &&
    !b.includes("\n") &&
    !(typeof actual === "object" && actual) &&
    !(typeof expected === "object" && expected)
  ) {
    const strings = [actual, expected].filter((value) => typeof value === "string").length;
    if (a.length + b.length - 2 * strings <= 12 && (actual !== 0 || expected !== 0))
      return `${heading ?? usual}\n\n${a} !== ${b}\n`;
    const at = a.split("").findIndex((character, i) => character !== b[i]);
    const pointer =
      strings === 2 && at > 2 && a.length + b.length <= 80 ? `\n${" ".repeat(at + 2)}^` : "";
    return `${heading ?? usual}\n+ actual - expected\n\n+ ${a}\n- ${b}${pointer}\n`;
  }
  if (a === b)
    return `${heading ?? "Values have same structure but are not reference-equal:"}\n\n${a}\n`;
  return `${heading ?? usual}\n${printDiff(diffLines(a.split("\n"), b.split("\n"), isObject(actual)))}`;
}

function describeFailure({ actual, expected, operator }) {
  if (/^(strict|(partialD|d)eepStrict)Equal$/.test(operator))
    return describeDifference(actual, expected, operator);
  const [a, b] = [show(actual), show(expected)];
  if (operator === "notStrictEqual" || operator === "notDeepStrictEqual") {
    const heading =
      operator === "notStrictEqual" && isObject(actual)
        ? 'Expected "actual" not to be reference-equal to "expected":'
        : HEADINGS[operator];
    return a.includes("\n")
      ? `${heading}\n\n${a}\n`
      : `${heading}${a.length > 5 ? "\n\n" : " "}${a}`;
  }
  if (operator === "deepEqual")
    return `${HEADINGS.deepEqual}\n\n${a}\n\nshould loosely deep-equal\n\n${b}`;
  if (operator !== "notDeepEqual") return `${a} ${operator} ${b}`;
  return a === b
    ? `${HEADINGS.notDeepEqual}\n\n${a}`
    : `Expected values not to be loosely deep-equal:\n\n${a}\n\nshould not loosely deep-equal\n\n${b}`;
}

class AssertionError extends Error {
  constructor(options) {
    const { message, actual, expected, operator, stackStartFn } = checkObject(options, "options");
    const addsDifference =
      message != null && /^(strict|(partialD|d)eepStrict)Equal$/.test(operator);
    super(
      addsDifference
        ? describeDifference(actual, expected, operator, `${message}`)
        : (message ?? describeFailure(options)),
    );
    defineHidden(this, "name", "AssertionError");
    Error.captureStackTrace(this, stackStartFn ?? new.target);
    Object.assign(this, {
      generatedMessage: !message,
      code: "ERR_ASSERTION",
      actual,
      expected,
      operator,
      diff: "simple",
    });
  }

  toString() {
    return `${this.name} [${this.code}]: ${this.message}`;
  }
  [customInspect](depth, options) {
    return inspect(this, { ...options, customInspect: false, depth: 0 });
  }
}

module.exports = { AssertionError, describeDifference };
