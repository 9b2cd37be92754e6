// How a stream is constructed, fails and is destroyed. Both of its sides share all that.
const { AbortError, checkSignal, whenAborted } = require("internal/errors");
const { adoptMethods, Stream, streamError } = require("internal/streams/base");

// What is to run once _construct has called back.
const afterConstruction = Symbol("afterConstruction");

const anyState = (stream) => stream._writableState ?? stream._readableState;

function setOnBothSides(stream, key, value) {
  if (stream._readableState) stream._readableState[key] = value;
  if (stream._writableState) stream._writableState[key] = value;
}

function noteError(stream, error) {
  if (!error) return;
  if (stream._readableState) stream._readableState.errored ??= error;
  if (stream._writableState) stream._writableState.errored ??= error;
}

function emitError(stream, error) {
  if (anyState(stream).errorEmitted) return;
  setOnBothSides(stream, "errorEmitted", true);
  stream.emit("error", error);
}

function emitClose(stream, error) {
  if (error) emitError(stream, error);
  setOnBothSides(stream, "closeEmitted", true);
  if (anyState(stream).emitClose) stream.emit("close");
}

function runDestroy(stream, error, callback) {
  let isDone = false;
  function done(failure) {
    if (isDone) return;
    isDone = true;
    noteError(stream, failure);
    setOnBothSides(stream, "closed", true);
    callback?.(failure);
    process.nextTick(emitClose, stream, failure);
  }
  try {
    stream._destroy(error || null, done);
  } catch (failure) {
    done(failure);
  }
}

function destroy(error, callback) {
  if (typeof callback !== "function") callback = undefined;
  if (this._readableState?.destroyed || this._writableState?.destroyed) {
    callback?.();
    return this;
  }
  noteError(this, error);
  setOnBothSides(this, "destroyed", true);
  if (anyState(this).constructed) runDestroy(this, error, callback);
  else this[afterConstruction] = (failure) => runDestroy(this, error || failure, callback);
  return this;
}

// `isSync` says that the caller's listeners may not be attached yet.
function fail(stream, error, isSync) {
  const state = anyState(stream);
  if (state.destroyed) return;
  if (state.autoDestroy) return void stream.destroy(error);
  noteError(stream, error);
  if (isSync) process.nextTick(emitError, stream, error);
  else emitError(stream, error);
}

// Runs _construct, if there is one, in the next tick, and `start` when that has succeeded.
function construct(stream, start) {
  if (typeof stream._construct !== "function") return;
  setOnBothSides(stream, "constructed", false);
  let isDone = false;
  function done(error) {
    if (isDone) return fail(stream, error ?? streamError("MULTIPLE_CALLBACK"));
    isDone = true;
    setOnBothSides(stream, "constructed", true);
    if (anyState(stream).destroyed) return stream[afterConstruction]?.(error);
    return error ? fail(stream, error, true) : start();
  }
  process.nextTick(() => {
    try {
      stream._construct((error) => process.nextTick(done, error));
    } catch (error) {
      process.nextTick(done, error);
    }
  });
}

function addAbortSignal(signal, stream) {
  const abort = () => stream.destroy(new AbortError(signal));
  if (checkSignal(signal, "signal").aborted) abort();
  else require("internal/streams/finished").finished(stream, whenAborted(signal, abort));
  return stream;
}

// What the constructors of Readable, Writable and Duplex end with, once the state is there.
function setUpStream(stream, options, methods, start) {
  Stream.call(stream, options);
  if (options) adoptMethods(stream, options, [...methods, "destroy", "construct"]);
  if (options?.signal) addAbortSignal(options.signal, stream);
  construct(stream, start);
}

// `side` is "readable" or "writable".
const isOpen = (state, side) => Boolean(state) && state[side] !== false && !state.destroyed;
const hasFailed = (state, side) =>
  state[side] !== false && Boolean(state.destroyed || state.errored);

// The members that Readable and Writable have alike.
const members = {
  destroy,
  _destroy(error, callback) {
    callback(error);
  },
  _undestroy() {
    for (const key of ["destroyed", "closed", "closeEmitted", "errorEmitted", "ended"])
      setOnBothSides(this, key, false);
    setOnBothSides(this, "errored", null);
    if (this._readableState)
      Object.assign(this._readableState, { reading: false, endEmitted: false });
    if (this._writableState) {
      Object.assign(this._writableState, {
        ending: false,
        finalCalled: false,
        prefinished: false,
        finished: false,
      });
    }
  },
  [Symbol.for("nodejs.rejection")](error) {
    this.destroy(error);
  },
  async [Symbol.asyncDispose]() {
    const { finished } = require("internal/streams/finished");
    const error = this.readableEnded || this.writableFinished ? null : new AbortError();
    this.destroy(error);
    await new Promise((resolve) => finished(this, resolve));
  },
  get closed() {
    return anyState(this)?.closed ?? false;
  },
  get errored() {
    return anyState(this)?.errored ?? null;
  },
  get destroyed() {
    return anyState(this)?.destroyed ?? false;
  },
  set destroyed(value) {
    setOnBothSides(this, "destroyed", value);
  },
};

module.exports = { addAbortSignal, fail, hasFailed, isOpen, members, noteError, setUpStream };
