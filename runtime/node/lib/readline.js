// readline: input as lines.
const EventEmitter = require("events");
const { StringDecoder } = require("string_decoder");
const { AbortError, codedError, whenAborted } = require("internal/errors");
const {
  customPromisify,
  defineComputed,
  defineForwarding,
  inherit,
  mixIn,
} = require("internal/properties");

const own = Symbol("own");

// Calls `callback` with the completions, whichever way the completer gives them.
const adaptCompleter = (completer) =>
  completer?.length === 2 || !completer
    ? completer
    : (line, callback) => {
        const result = completer(line);
        return result?.then
          ? result.then((value) => callback(null, value), callback)
          : callback(null, result);
      };

function Interface(input, output, completer, terminal) {
  if (!(this instanceof Interface)) return new Interface(input, output, completer, terminal);
  const options = input?.input ? input : { input, output, completer, terminal };
  EventEmitter.call(this);
  Object.assign(this, {
    input: options.input,
    output: options.output,
    terminal: Boolean(options.terminal ?? options.output?.isTTY),
    completer: adaptCompleter(options.completer),
    crlfDelay: Math.max(options.crlfDelay ?? 0, 100),
    escapeCodeTimeout: options.escapeCodeTimeout ?? 500,
    history: options.history ?? [],
    historySize: options.historySize ?? 30,
    historyIndex: -1,
    removeHistoryDuplicates: Boolean(options.removeHistoryDuplicates),
    line: "",
    cursor: 0,
    _prompt: options.prompt ?? "> ",
  });
  // `partial` is the start of a line, and `returnedAt` when the input last ended in a carriage return.
  this[own] = {
    decoder: new StringDecoder("utf8"),
    partial: "",
    returnedAt: -Infinity,
    question: null,
    iterator: null,
  };
  listen(this);
  if (options.signal?.aborted) process.nextTick(() => this.close());
  else
    this.once(
      "close",
      whenAborted(options.signal, () => this.close()),
    );
  this.input.resume();
}

function listen(lines) {
  const { input, output } = lines;
  function onEnd() {
    const rest = lines.terminal ? lines.line : lines[own].partial;
    if (rest !== "") lines.emit("line", rest);
    lines.close();
  }
  const links = [
    [input, "error", (error) => lines.emit("error", error)],
    [input, "end", onEnd],
  ];
  if (lines.terminal) {
    exports.emitKeypressEvents(input, lines);
    links.push([input, "keypress", (text, key) => lines._ttyWrite(text, key)]);
    if (output) links.push([output, "resize", () => lines._refreshLine()]);
    input.setRawMode?.(true);
  } else {
    links.push([input, "data", (chunk) => lines._normalWrite(chunk)]);
  }
  for (const [emitter, name, listener] of links) emitter.on(name, listener);
  lines.once("close", () =>
    links.forEach(([emitter, name, listener]) => emitter.removeListener(name, listener)),
  );
}

function checkOpen(lines) {
  if (lines.closed) throw codedError(Error, "ERR_USE_AFTER_CLOSE", "readline was closed");
}

// Gives the question's callback, if one was waiting.
function endQuestion(lines) {
  const { question } = lines[own];
  lines[own].question = null;
  question?.stopWatching();
  if (question) lines.setPrompt(question.oldPrompt);
  return question?.callback;
}

inherit(Interface, EventEmitter, {
  get columns() {
    return this.output?.columns || Infinity;
  },
  setPrompt(prompt) {
    this._prompt = prompt;
  },
  getPrompt() {
    return this._prompt;
  },
  prompt(keepsCursor) {
    if (this.paused) this.resume();
    if (!this.terminal || process.env.TERM === "dumb") return this._writeToOutput(this._prompt);
    if (!keepsCursor) this.cursor = 0;
    return this._refreshLine();
  },
  question(query, options, callback = options) {
    checkOpen(this);
    if (options?.signal?.aborted) return;
    if (!this[own].question) {
      const stopWatching = whenAborted(
        options?.signal,
        () => endQuestion(this) && this.clearLine(),
      );
      this[own].question = { callback, oldPrompt: this._prompt, stopWatching };
      this.setPrompt(query);
    }
    this.prompt();
  },
  write(data, key) {
    checkOpen(this);
    if (this.paused) this.resume();
    return this.terminal ? this._ttyWrite(data, key) : this._normalWrite(data);
  },
  pause() {
    if (this.paused) return undefined;
    this.input.pause();
    this.paused = true;
    this.emit("pause");
    return this;
  },
  resume() {
    checkOpen(this);
    if (!this.paused) return undefined;
    this.input.resume();
    this.paused = false;
    this.emit("resume");
    return this;
  },
  close() {
    if (this.closed) return;
    this.pause();
    if (this.terminal) this.input.setRawMode?.(false);
    this.closed = true;
    this.emit("close");
  },
  _writeToOutput(text) {
    this.output?.write(text);
  },
  _onLine(line) {
    const answer = this[own].question && endQuestion(this);
    if (answer) answer(line);
    else this.emit("line", line);
  },
  _normalWrite(chunk) {
    const state = this[own];
    let text = state.decoder.write(chunk ?? "");
    if (text[0] === "\n" && state.returnedAt > 0 && Date.now() - state.returnedAt <= this.crlfDelay)
      text = text.slice(1);
    state.returnedAt = text.endsWith("\r") ? Date.now() : -Infinity;
    const pieces = text.split(/[\r\u2028\u2029]/.test(text) ? /\r\n|[\n\r\u2028\u2029]/ : "\n");
    pieces[0] = state.partial + pieces[0];
    state.partial = pieces.pop();
    for (const line of pieces) this._onLine(line);
  },
  [Symbol.asyncIterator]() {
    const { on } = require("internal/event_waiting");
    return (this[own].iterator ??= on(
      this,
      "line",
      { close: ["close"], highWaterMark: 1024 },
      (args) => args[0],
    ));
  },
  [Symbol.dispose]() {
    this.close();
  },
});
mixIn(Interface.prototype, require("internal/readline/editing"));

const { question } = Interface.prototype;
question[customPromisify] = function (query, options = {}) {
  return new Promise((resolve, reject) => {
    const { signal } = options;
    if (signal?.aborted) throw new AbortError(signal);
    whenAborted(signal, () => reject(new AbortError(signal)));
    question.call(this, query, options, resolve);
  });
};

Object.assign(
  exports,
  { Interface, createInterface: (...args) => new Interface(...args) },
  require("internal/readline/cursor"),
);
defineForwarding(exports, "internal/readline/keys", "emitKeypressEvents");
defineComputed(exports, "promises", () => require("readline/promises"));
