// Console: a console that writes to any streams.
const { formatWithOptions, inspect, renderTable } = require("binding/values");
const { wantsColors } = require("internal/color_depth");
const { codedError } = require("internal/errors");

function Console(options, errorStream) {
  if (!new.target && !(this instanceof Console)) return new Console(options, errorStream);
  if (typeof options?.write === "function") options = { stdout: options, stderr: errorStream };
  const {
    stdout,
    stderr = stdout,
    colorMode = "auto",
    inspectOptions,
    groupIndentation = 2,
  } = options ?? {};
  if (typeof stdout?.write !== "function") {
    throw codedError(
      TypeError,
      "ERR_CONSOLE_WRITABLE_STREAM",
      "Console expects a writable stream instance for stdout",
    );
  }
  const optionsFor = (stream) => ({
    colors: colorMode === "auto" ? wantsColors(stream) : colorMode,
    ...inspectOptions,
  });
  this[state] = {
    stdout,
    stderr,
    optionsFor,
    groupIndentation,
    indentation: "",
    counts: new Map(),
    starts: new Map(),
  };
  // The methods work without their receiver, as those of the global console do.
  for (const name of Object.keys(Console.prototype)) this[name] = this[name].bind(this);
}

const state = Symbol("state");

function print(console, streamName, args) {
  const { [streamName]: stream, optionsFor, indentation } = console[state];
  const text = formatWithOptions(optionsFor(stream), ...args);
  stream.write(`${indentation}${indentation ? text.replaceAll("\n", `\n${indentation}`) : text}\n`);
}

const methods = {
  log(...args) {
    print(this, "stdout", args);
  },
  warn(...args) {
    print(this, "stderr", args);
  },
  dir(value, options) {
    print(this, "stdout", [inspect(value, { customInspect: false, ...options })]);
  },
  table(data, columns) {
    this.log(Object(data) === data ? renderTable(data, columns) : data);
  },
  trace(...args) {
    const trace = { name: "Trace", message: formatWithOptions(undefined, ...args) };
    Error.captureStackTrace(trace, methods.trace);
    this.error(trace.stack);
  },
  assert(condition, first, ...rest) {
    if (!condition)
      this.warn(`Assertion failed${first === undefined ? "" : `: ${first}`}`, ...rest);
  },
  count(label = "default") {
    const { counts } = this[state];
    this.log(
      `${label}: ${counts.set(`${label}`, (counts.get(`${label}`) ?? 0) + 1).get(`${label}`)}`,
    );
  },
  countReset(label = "default") {
    this[state].counts.delete(`${label}`);
  },
  group(...args) {
    if (args.length > 0) this.log(...args);
    this[state].indentation += " ".repeat(this[state].groupIndentation);
  },
  groupEnd() {
    this[state].indentation = this[state].indentation.slice(this[state].groupIndentation);
  },
  time(label = "default") {
    this[state].starts.set(`${label}`, performance.now());
  },
  timeLog(label = "default", ...args) {
    const elapsed = performance.now() - this[state].starts.get(`${label}`);
    if (Number.isNaN(elapsed))
      process.emitWarning(`No such label '${label}' for console.timeLog()`);
    else
      this.log(
        "%s: %s",
        label,
        elapsed < 1000 ? `${Number(elapsed.toFixed(3))}ms` : `${(elapsed / 1000).toFixed(3)}s`,
        ...args,
      );
  },
  timeEnd(label = "default") {
    this.timeLog(label);
    this[state].starts.delete(`${label}`);
  },
  clear() {
    if (this[state].stdout.isTTY) this[state].stdout.write("\x1b[1;1H\x1b[0J");
  },
};
const { log, warn, group } = methods;
Object.assign(Console.prototype, methods, {
  info: log,
  debug: log,
  dirxml: log,
  error: warn,
  groupCollapsed: group,
});

exports.Console = Console;
