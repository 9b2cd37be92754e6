// Stream: the base of all streams, with the `pipe` of the oldest ones.
const EventEmitter = require("events");
const { checkInteger, codedError, invalidValue } = require("internal/errors");
const { inherit } = require("internal/properties");

function Stream(options) {
  EventEmitter.call(this, options);
}

inherit(Stream, EventEmitter, {
  pipe(target, options) {
    const source = this;
    const endsTarget = !target._isStdio && options?.end !== false;
    const finishWith = (method) => () => {
      unpipe();
      if (endsTarget) target[method]?.();
    };
    function onError(error) {
      unpipe();
      if (this.listenerCount("error") === 0) this.emit("error", error);
    }
    const links = [
      [
        source,
        "data",
        (chunk) => target.writable && target.write(chunk) === false && source.pause?.(),
      ],
      [target, "drain", () => source.readable && source.resume?.()],
      [source, "end", finishWith("end")],
      [source, "close", finishWith("destroy")],
      [source, "error", onError],
      [target, "error", onError],
      [target, "close", unpipe],
    ];
    function unpipe() {
      for (const [emitter, name, listener] of links) emitter.removeListener(name, listener);
    }
    for (const [emitter, name, listener] of links) emitter.on(name, listener);
    target.emit("pipe", source);
    return target;
  },
});

const defaultMarks = { bytes: 64 * 1024, objects: 16 };
const getDefaultHighWaterMark = (objectMode) => defaultMarks[objectMode ? "objects" : "bytes"];

function setDefaultHighWaterMark(objectMode, value) {
  defaultMarks[objectMode ? "objects" : "bytes"] = checkInteger(value, "value", 0);
}

// What the states of both sides have. `side` is "readable" or "writable".
function initializeState(state, options, side, isDuplex) {
  state.objectMode = Boolean(options.objectMode || (isDuplex && options[`${side}ObjectMode`]));
  const mark = options.highWaterMark ?? (isDuplex ? options[`${side}HighWaterMark`] : null);
  if (mark != null && !(Number.isInteger(mark) && mark >= 0))
    throw invalidValue("options.highWaterMark", mark);
  state.highWaterMark = mark ?? getDefaultHighWaterMark(state.objectMode);
  state.length = 0;
  // Whether the call of _read or _write is still on the stack.
  state.sync = true;
  state.ended = false;
  state.constructed = true;
  state.destroyed = false;
  state.errored = null;
  state.errorEmitted = false;
  state.closed = false;
  state.closeEmitted = false;
  state.emitClose = options.emitClose !== false;
  state.autoDestroy = options.autoDestroy !== false;
  state.defaultEncoding = options.defaultEncoding || "utf8";
}

// Makes each option among `names` that is a function the stream's `_name` method.
function adoptMethods(stream, options, names) {
  for (const name of names) {
    if (typeof options[name] === "function") stream[`_${name}`] = options[name];
  }
}

const MESSAGES = {
  MULTIPLE_CALLBACK: "Callback called multiple times",
  STREAM_PREMATURE_CLOSE: "Premature close",
  STREAM_PUSH_AFTER_EOF: "stream.push() after EOF",
  STREAM_UNSHIFT_AFTER_END_EVENT: "stream.unshift() after end event",
  STREAM_WRITE_AFTER_END: "write after end",
  STREAM_CANNOT_PIPE: "Cannot pipe, not readable",
  STREAM_DESTROYED: "Cannot call % after a stream was destroyed",
  STREAM_ALREADY_FINISHED: "Cannot call % after a stream was finished",
  METHOD_NOT_IMPLEMENTED: "The % method is not implemented",
};
const streamError = (kind, detail) =>
  codedError(Error, `ERR_${kind}`, MESSAGES[kind].replace("%", detail));

const asBuffer = (view) =>
  view instanceof Buffer ? view : Buffer.from(view.buffer, view.byteOffset, view.byteLength);

module.exports = {
  adoptMethods,
  asBuffer,
  getDefaultHighWaterMark,
  initializeState,
  setDefaultHighWaterMark,
  Stream,
  streamError,
};
