// Errors with Node's codes, and the checks of arguments that throw them.
const { inspect } = require("binding/values");

// As in Node, the stack and toString show the code, and `name` does not.
function codedError(Base, code, message, properties) {
  const error = new Base(message);
  Error.captureStackTrace(error, codedError);
  Object.defineProperty(error, "toString", {
    value: describeCodedError,
    writable: true,
    configurable: true,
  });
  error.code = code;
  return Object.assign(error, properties);
}

function describeCodedError() {
  return `${this.name} [${this.code}]: ${this.message}`;
}

function describeReceived(value) {
  if (value == null) return `${value}`;
  if (typeof value === "function") return `function ${value.name}`;
  if (typeof value === "object") {
    const name = value.constructor?.name;
    return name ? `an instance of ${name}` : inspect(value, { depth: -1 });
  }
  const isLong = typeof value === "string" && value.length > 28;
  return `type ${typeof value} (${inspect(isLong ? `${value.slice(0, 25)}...` : value)})`;
}

const roleOf = (name) => (name.includes(".") ? "property" : "argument");

// `expected` is a `typeof` result, or the words that follow "must be".
function invalidType(name, expected, value) {
  const subject = name.endsWith(" argument") ? name : `"${name}" ${roleOf(name)}`;
  const kind = expected.includes(" ") ? expected : `of type ${expected}`;
  const message = `The ${subject} must be ${kind}. Received ${describeReceived(value)}`;
  return codedError(TypeError, "ERR_INVALID_ARG_TYPE", message);
}

function invalidValue(name, value, reason = "is invalid") {
  const shown = inspect(value);
  const received = shown.length > 128 ? `${shown.slice(0, 128)}...` : shown;
  const message = `The ${roleOf(name)} '${name}' ${reason}. Received ${received}`;
  return codedError(TypeError, "ERR_INVALID_ARG_VALUE", message);
}

function outOfRange(name, range, value) {
  const isHuge =
    (Number.isInteger(value) || typeof value === "bigint") && Math.abs(Number(value)) > 2 ** 32;
  const received = inspect(value, { numericSeparator: isHuge });
  const message = `The value of "${name}" is out of range. It must be ${range}. Received ${received}`;
  return codedError(RangeError, "ERR_OUT_OF_RANGE", message);
}

function missingArguments(...names) {
  const quoted = names.map((name) => `"${name}"`).join(" and ");
  const message = `The ${quoted} argument${names.length > 1 ? "s" : ""} must be specified`;
  return codedError(TypeError, "ERR_MISSING_ARGS", message);
}

const unknownEncoding = (encoding) =>
  codedError(TypeError, "ERR_UNKNOWN_ENCODING", `Unknown encoding: ${encoding}`);

const illegalConstructor = () =>
  codedError(TypeError, "ERR_ILLEGAL_CONSTRUCTOR", "Illegal constructor");

const unsupported = (what) =>
  codedError(Error, "ERR_NOT_SUPPORTED", `kiln does not support ${what}`);

class AbortError extends Error {
  constructor(signal) {
    super("The operation was aborted", signal && { cause: signal.reason });
    this.code = "ABORT_ERR";
    this.name = "AbortError";
  }
}

let systemErrors;

// From libuv's negative numbers to [code, description].
function systemErrorMap() {
  const entry = ([number, ...rest]) => [number, rest];
  return (systemErrors ??= new Map(require("binding/system").errors().map(entry)));
}

// The short form that processes and pipes use: "spawn git ENOENT".
function errnoError(errno, syscall) {
  const code = systemErrorMap().get(errno)?.[0] ?? "UNKNOWN";
  return Object.assign(new Error(`${syscall} ${code}`), { errno, code, syscall });
}

function refuseType(value, name, type) {
  throw invalidType(name, type, value);
}

// Each has its type as a literal, which makes the test a few instructions.
const checkBoolean = (value, name) =>
  typeof value === "boolean" ? value : refuseType(value, name, "boolean");
const checkFunction = (value, name) =>
  typeof value === "function" ? value : refuseType(value, name, "function");
const checkNumber = (value, name) =>
  typeof value === "number" ? value : refuseType(value, name, "number");
const checkString = (value, name) =>
  typeof value === "string" ? value : refuseType(value, name, "string");

function checkObject(value, name) {
  if (value === null || typeof value !== "object" || Array.isArray(value)) {
    throw invalidType(name, "object", value);
  }
  return value;
}

function checkInteger(value, name, min = Number.MIN_SAFE_INTEGER, max = Number.MAX_SAFE_INTEGER) {
  if (!Number.isInteger(checkNumber(value, name))) throw outOfRange(name, "an integer", value);
  if (value < min || value > max) throw outOfRange(name, `>= ${min} && <= ${max}`, value);
  return value;
}

function checkSignal(signal, name = "options.signal") {
  if (
    signal !== undefined &&
    (signal === null || typeof signal !== "object" || !("aborted" in signal))
  ) {
    throw invalidType(name, "an instance of AbortSignal", signal);
  }
  return signal;
}

// Calls `listener` when the signal, which may be undefined, aborts. Gives a function that cancels this.
function whenAborted(signal, listener) {
  signal?.addEventListener("abort", listener, { once: true });
  return () => signal?.removeEventListener("abort", listener);
}

module.exports = {
  AbortError,
  BYTES: "an instance of Buffer, TypedArray, or DataView",
  STRING_OR_BYTES: "of type string or an instance of Buffer, TypedArray, or DataView",
  checkBoolean,
  checkFunction,
  checkInteger,
  checkNumber,
  checkObject,
  checkSignal,
  checkString,
  codedError,
  describeReceived,
  errnoError,
  illegalConstructor,
  invalidType,
  invalidValue,
  missingArguments,
  outOfRange,
  systemErrorMap,
  unknownEncoding,
  unsupported,
  whenAborted,
};
