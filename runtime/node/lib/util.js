// util: formatting, promises from callbacks, and small helpers.
const { formatWithOptions, timerFunctions } = require("binding/values");
const errors = require("internal/errors");
const properties = require("internal/properties");
const inspect = require("internal/util/inspect");

const { checkFunction, codedError, invalidType } = errors;
const { customPromisify, defineComputed, defineForwarding, defineHidden, defineLazy } = properties;

const format = (...args) => formatWithOptions(undefined, ...args);

// The timers are native, and get their promise forms when those could first be asked for.
const timers = timerFunctions();
for (const name of ["setTimeout", "setImmediate"]) {
  const get = () => require("timers/promises")[name];
  Object.defineProperty(timers[name], customPromisify, { get, enumerable: true });
}

function promisify(original) {
  const custom = checkFunction(original, "original")[customPromisify];
  if (custom)
    return defineHidden(checkFunction(custom, "util.promisify.custom"), customPromisify, custom);
  function promisified(...args) {
    return new Promise((resolve, reject) => {
      original.call(this, ...args, (error, value) => (error ? reject(error) : resolve(value)));
    });
  }
  Object.setPrototypeOf(promisified, Object.getPrototypeOf(original));
  defineHidden(promisified, customPromisify, promisified);
  return Object.defineProperties(promisified, Object.getOwnPropertyDescriptors(original));
}
promisify.custom = customPromisify;

function callbackify(original) {
  checkFunction(original, "original");
  function callbackified(...args) {
    const callback = checkFunction(args.pop(), "last argument").bind(this);
    const asError = (reason) =>
      reason ||
      codedError(Error, "ERR_FALSY_VALUE_REJECTION", "Promise was rejected with falsy value", {
        reason,
      });
    original.apply(this, args).then(
      (value) => process.nextTick(callback, null, value),
      (reason) => process.nextTick(callback, asError(reason)),
    );
  }
  return Object.defineProperties(callbackified, {
    name: { value: `${original.name}Callbackified` },
    length: { value: original.length + 1 },
  });
}

function inherits(constructor, parent) {
  if (constructor == null) throw invalidType("ctor", "function", constructor);
  if (parent == null) throw invalidType("superCtor", "function", parent);
  if (parent.prototype === undefined) throw invalidType("superCtor.prototype", "object", undefined);
  defineHidden(constructor, "super_", parent);
  Object.setPrototypeOf(constructor.prototype, parent.prototype);
}

const warnedCodes = new Set();

function deprecate(original, message, code) {
  let hasWarned = false;
  function deprecated(...args) {
    if (!hasWarned && !warnedCodes.has(code))
      process.emitWarning(message, "DeprecationWarning", code);
    hasWarned = true;
    if (code !== undefined) warnedCodes.add(code);
    return new.target ? Reflect.construct(original, args, new.target) : original.apply(this, args);
  }
  Object.setPrototypeOf(deprecated, original);
  if (original.prototype) deprecated.prototype = original.prototype;
  return Object.defineProperty(deprecated, "length", { value: original.length });
}

function debuglog(section, onFirstUse) {
  const name = section.toUpperCase();
  const matches = (wanted) =>
    new RegExp(`^${wanted.split("*").map(RegExp.escape).join(".*")}$`).test(name);
  const enabled = process.env.NODE_DEBUG?.toUpperCase().split(",").some(matches) ?? false;
  const write = (...args) => {
    if (enabled) process.stderr.write(`${name} ${process.pid}: ${format(...args)}\n`);
  };
  const log = (...args) => {
    onFirstUse?.(write);
    onFirstUse = undefined;
    write(...args);
  };
  log.enabled = write.enabled = enabled;
  return log;
}

function systemErrorPart(index) {
  return (errno) => {
    if (!(errors.checkNumber(errno, "err") < 0))
      throw errors.outOfRange("err", "a negative integer", errno);
    return errors.systemErrorMap().get(errno)?.[index] ?? `Unknown system error ${errno}`;
  };
}

Object.assign(exports, {
  _extend: Object.assign,
  aborted: async (signal) =>
    signal.aborted || new Promise((resolve) => errors.whenAborted(signal, resolve)),
  callbackify,
  convertProcessSignalToExitCode: (signal) =>
    128 + require("internal/signals").signalNumber(signal),
  debug: debuglog,
  debuglog,
  deprecate,
  format,
  formatWithOptions,
  getSystemErrorMap: () => new Map(errors.systemErrorMap()),
  getSystemErrorMessage: systemErrorPart(1),
  getSystemErrorName: systemErrorPart(0),
  inherits,
  inspect,
  isArray: Array.isArray,
  markPromiseAsHandled: (promise) => void promise.catch(() => {}),
  promisify,
  toUSVString: (text) => `${text}`.toWellFormed(),
});
defineForwarding(exports, "internal/call_site", "getCallSites");
defineForwarding(exports, "internal/util/deep_equal", "isDeepStrictEqual");
defineForwarding(exports, "internal/util/parse_args", "parseArgs");
defineForwarding(exports, "internal/util/parse_env", "parseEnv");
defineForwarding(exports, "internal/util/styles", "styleText stripVTControlCharacters");
defineLazy(exports, "internal/text_coding", "TextDecoder TextEncoder");
defineComputed(exports, "types", () => require("util/types"));
