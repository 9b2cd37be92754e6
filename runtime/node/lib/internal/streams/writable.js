// Writable: a queue of chunks, given to _write one at a time.
const { findEncoding } = require("internal/encodings");
const { codedError, invalidType, STRING_OR_BYTES, unknownEncoding } = require("internal/errors");
const { inherit, mixIn } = require("internal/properties");
const { asBuffer, initializeState, Stream, streamError } = require("internal/streams/base");
const lifecycle = require("internal/streams/lifecycle");

const { fail, hasFailed, isOpen, noteError } = lifecycle;

function WritableState(options, stream, isDuplex) {
  initializeState(this, options ?? {}, "writable", isDuplex);
  this.decodeStrings = options?.decodeStrings !== false;
  this.corked = 0;
  this.writing = false;
  this.needDrain = false;
  this.ending = false;
  this.finalCalled = false;
  this.prefinished = false;
  this.finished = false;
  this.isFlushing = false;
  // The callbacks that are still to be called before 'finish'.
  this.pendingcb = 0;
  // The writes that wait are those from `bufferedIndex` on.
  this.buffered = [];
  this.bufferedIndex = 0;
  this.endCallbacks = [];
  // The callbacks of writes that finished at once, for the next tick. Null if none is due.
  this.dueCallbacks = null;
  // Of the write that is under way.
  this.writelen = 0;
  this.writecb = null;
  this.onwrite = (error) => finishWrite(stream, this, error);
}

WritableState.prototype.getBuffer = function () {
  return this.buffered.slice(this.bufferedIndex);
};

function Writable(options) {
  if (!(this instanceof Writable)) return new Writable(options);
  this._writableState = new WritableState(options, this, false);
  lifecycle.setUpStream(this, options, ["write", "writev", "final"], () => startWriting(this));
}

const ignore = () => {};
const hasQueue = (state) => state.bufferedIndex < state.buffered.length;

function startWriting(stream) {
  if (!stream._writableState.writing) flush(stream, stream._writableState);
  maybeFinish(stream, stream._writableState);
}

// `encoding` is null for a list of entries, which goes to _writev.
function beginWrite(stream, state, chunk, encoding, length, callback) {
  state.writelen = length;
  state.writecb = callback;
  state.writing = state.sync = true;
  if (state.destroyed) state.onwrite(streamError("STREAM_DESTROYED", "write"));
  else if (encoding === null) stream._writev(chunk, state.onwrite);
  else stream._write(chunk, encoding, state.onwrite);
  state.sync = false;
}

// Gives an error, or whether there is room for more.
function write(stream, chunk, encoding, callback) {
  const state = stream._writableState;
  if (chunk === null)
    throw codedError(TypeError, "ERR_STREAM_NULL_VALUES", "May not write null values to stream");
  if (encoding && encoding !== "buffer" && findEncoding(encoding) === undefined)
    throw unknownEncoding(encoding);
  encoding ||= state.defaultEncoding;
  if (!state.objectMode && (typeof chunk !== "string" || state.decodeStrings)) {
    if (typeof chunk !== "string" && !ArrayBuffer.isView(chunk))
      throw invalidType("chunk", STRING_OR_BYTES, chunk);
    chunk = typeof chunk === "string" ? Buffer.from(chunk, encoding) : asBuffer(chunk);
    encoding = "buffer";
  }
  if (state.ending || state.destroyed) {
    const error = state.ending
      ? streamError("STREAM_WRITE_AFTER_END")
      : streamError("STREAM_DESTROYED", "write");
    process.nextTick(callback, error);
    fail(stream, error, true);
    return error;
  }

  const length = state.objectMode ? 1 : chunk.length;
  state.length += length;
  state.pendingcb++;
  if (state.writing || state.corked || state.errored || !state.constructed)
    state.buffered.push({ chunk, encoding, callback });
  else beginWrite(stream, state, chunk, encoding, length, callback);
  const hasRoom = state.length < state.highWaterMark || state.length === 0;
  if (!hasRoom) state.needDrain = true;
  return hasRoom && !state.errored && !state.destroyed;
}

function finishWrite(stream, state, error) {
  const callback = state.writecb;
  if (callback === null) return fail(stream, streamError("MULTIPLE_CALLBACK"));
  const isSync = state.sync;
  state.writing = false;
  state.writecb = null;
  state.length -= state.writelen;
  if (error) {
    noteError(stream, error);
    return isSync
      ? process.nextTick(reportWriteError, stream, state, error, callback)
      : reportWriteError(stream, state, error, callback);
  }
  if (hasQueue(state)) flush(stream, state);
  if (!isSync) return afterWrites(stream, state, [callback]);
  if (state.dueCallbacks !== null) return state.dueCallbacks.push(callback);
  // A write that nobody waits for needs no tick.
  if (callback === ignore && !state.destroyed && !(state.needDrain && state.length === 0)) {
    state.pendingcb--;
    return state.ending && maybeFinish(stream, state, true);
  }
  state.dueCallbacks = [callback];
  return process.nextTick(() => {
    const callbacks = state.dueCallbacks;
    state.dueCallbacks = null;
    afterWrites(stream, state, callbacks);
  });
}

function reportWriteError(stream, state, error, callback) {
  state.pendingcb--;
  callback(error);
  failQueue(state);
  fail(stream, error);
}

function afterWrites(stream, state, callbacks) {
  if (state.needDrain && state.length === 0 && !state.ending && !state.destroyed) {
    state.needDrain = false;
    stream.emit("drain");
  }
  for (const callback of callbacks) {
    state.pendingcb--;
    callback(state.errored);
  }
  if (state.destroyed) failQueue(state);
  maybeFinish(stream, state, true);
}

function takeQueue(state) {
  const entries = state.getBuffer();
  state.buffered = [];
  state.bufferedIndex = 0;
  return entries;
}

function failQueue(state) {
  if (state.writing) return;
  for (const { chunk, callback } of takeQueue(state)) {
    state.length -= state.objectMode ? 1 : chunk.length;
    callback(state.errored ?? streamError("STREAM_DESTROYED", "write"));
  }
  for (const callback of state.endCallbacks.splice(0))
    callback(state.errored ?? streamError("STREAM_DESTROYED", "end"));
}

function flush(stream, state) {
  if (state.corked || state.isFlushing || state.destroyed || !state.constructed) return;
  state.isFlushing = true;
  if (stream._writev && state.buffered.length - state.bufferedIndex > 1) {
    const entries = takeQueue(state);
    state.pendingcb -= entries.length - 1;
    beginWrite(stream, state, entries, null, state.length, (error) =>
      entries.forEach((entry) => entry.callback(error)),
    );
  }
  while (hasQueue(state) && !state.writing) {
    const { chunk, encoding, callback } = state.buffered[state.bufferedIndex];
    state.buffered[state.bufferedIndex++] = null;
    beginWrite(stream, state, chunk, encoding, state.objectMode ? 1 : chunk.length, callback);
  }
  // Drops the finished entries when they are the greater part.
  if (state.bufferedIndex * 2 >= state.buffered.length) state.buffered = takeQueue(state);
  state.isFlushing = false;
}

function isDrainedAndEnding(state) {
  const isHealthy =
    !state.destroyed && !state.errored && !state.errorEmitted && !state.closeEmitted;
  return (
    state.ending &&
    !state.finished &&
    isHealthy &&
    state.constructed &&
    !state.writing &&
    state.length === 0 &&
    !hasQueue(state)
  );
}

function runFinal(stream, state) {
  let isDone = false;
  function done(error) {
    if (isDone) return fail(stream, error ?? streamError("MULTIPLE_CALLBACK"));
    isDone = true;
    state.pendingcb--;
    if (error) {
      for (const callback of state.endCallbacks.splice(0)) callback(error);
      return fail(stream, error, state.sync);
    }
    if (!isDrainedAndEnding(state)) return undefined;
    state.prefinished = true;
    stream.emit("prefinish");
    state.pendingcb++;
    return process.nextTick(finish, stream, state);
  }
  state.finalCalled = state.sync = true;
  state.pendingcb++;
  try {
    stream._final(done);
  } catch (error) {
    done(error);
  }
  state.sync = false;
}

function maybeFinish(stream, state, isSync) {
  if (!isDrainedAndEnding(state)) return;
  if (!state.prefinished && !state.finalCalled) {
    if (typeof stream._final === "function") {
      runFinal(stream, state);
    } else {
      state.prefinished = true;
      stream.emit("prefinish");
    }
  }
  if (state.pendingcb !== 0) return;
  const finishIfStillDue = () =>
    isDrainedAndEnding(state) ? finish(stream, state) : state.pendingcb--;
  state.pendingcb++;
  if (isSync) process.nextTick(finishIfStillDue);
  else finishIfStillDue();
}

function finish(stream, state) {
  state.pendingcb--;
  state.finished = true;
  for (const callback of state.endCallbacks.splice(0)) callback(null);
  stream.emit("finish");
  const other = stream._readableState;
  const isOtherSideDone =
    !other || (other.autoDestroy && (other.endEmitted || other.readable === false));
  if (state.autoDestroy && isOtherSideDone) stream.destroy();
}

const writableMembers = {
  write(chunk, encoding, callback) {
    if (typeof encoding === "function") [encoding, callback] = [null, encoding];
    return (
      write(this, chunk, encoding, typeof callback === "function" ? callback : ignore) === true
    );
  },
  end(chunk, encoding, callback) {
    if (typeof chunk === "function") [chunk, callback] = [null, chunk];
    else if (typeof encoding === "function") [encoding, callback] = [null, encoding];
    const state = this._writableState;
    const outcome = chunk == null ? null : write(this, chunk, encoding, ignore);
    let error = outcome instanceof Error ? outcome : null;
    if (state.corked) {
      state.corked = 1;
      this.uncork();
    }
    if (!error && !state.errored && !state.ending && !state.destroyed) {
      state.ending = true;
      maybeFinish(this, state, true);
      state.ended = true;
    } else if (!error && (state.finished || state.destroyed)) {
      error = streamError(state.finished ? "STREAM_ALREADY_FINISHED" : "STREAM_DESTROYED", "end");
    }
    if (typeof callback !== "function") return this;
    if (error || state.errored || state.finished)
      process.nextTick(callback, error ?? state.errored);
    else state.endCallbacks.push(callback);
    return this;
  },
  cork() {
    this._writableState.corked++;
  },
  uncork() {
    const state = this._writableState;
    if (state.corked > 0 && --state.corked === 0 && !state.writing) flush(this, state);
  },
  setDefaultEncoding(encoding) {
    if (findEncoding(encoding) === undefined) throw unknownEncoding(encoding);
    this._writableState.defaultEncoding = encoding.toLowerCase();
    return this;
  },
  destroy(error, callback) {
    const state = this._writableState;
    if (!state.destroyed && (hasQueue(state) || state.endCallbacks.length > 0))
      process.nextTick(failQueue, state);
    return lifecycle.members.destroy.call(this, error, callback);
  },
  _write(chunk, encoding, callback) {
    if (!this._writev) throw streamError("METHOD_NOT_IMPLEMENTED", "_write()");
    this._writev([{ chunk, encoding }], callback);
  },
  _writev: null,
  get writable() {
    const state = this._writableState;
    return isOpen(state, "writable") && !state.errored && !state.ending;
  },
  set writable(value) {
    if (this._writableState) this._writableState.writable = Boolean(value);
  },
  get writableFinished() {
    return this._writableState?.finished ?? false;
  },
  get writableEnded() {
    return this._writableState?.ending ?? false;
  },
  get writableObjectMode() {
    return this._writableState?.objectMode ?? false;
  },
  get writableBuffer() {
    return this._writableState?.getBuffer();
  },
  get writableHighWaterMark() {
    return this._writableState?.highWaterMark;
  },
  get writableCorked() {
    return this._writableState?.corked ?? 0;
  },
  get writableLength() {
    return this._writableState?.length;
  },
  get writableNeedDrain() {
    const state = this._writableState;
    return Boolean(state?.needDrain) && !state.destroyed && !state.ending;
  },
  get writableAborted() {
    return hasFailed(this._writableState, "writable") && !this._writableState.finished;
  },
};

inherit(Writable, Stream, lifecycle.members);
mixIn(Writable.prototype, writableMembers);
Writable.prototype.pipe = function () {
  fail(this, streamError("STREAM_CANNOT_PIPE"));
};
Writable.WritableState = WritableState;

// A Duplex inherits from Readable, but counts as a Writable too.
Object.defineProperty(Writable, Symbol.hasInstance, {
  value(object) {
    return (
      Function.prototype[Symbol.hasInstance].call(this, object) ||
      (this === Writable && object?._writableState instanceof WritableState)
    );
  },
});

module.exports = { startWriting, Writable, writableMembers };
