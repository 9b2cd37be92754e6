// Readable: a buffer that _read fills, and that is emptied by `read` or by flowing.
const { checkInteger, invalidType, STRING_OR_BYTES } = require("internal/errors");
const { defineForwarding, defineHidden, inherit, mixIn } = require("internal/properties");
const { asBuffer, initializeState, Stream, streamError } = require("internal/streams/base");
const { fail, hasFailed, isOpen, members, setUpStream } = require("internal/streams/lifecycle");

function ReadableState(options, stream, isDuplex) {
  initializeState(this, options ?? {}, "readable", isDuplex);
  this.buffer = [];
  this.pipes = [];
  // Null until something has said how the data is to be consumed.
  this.flowing = null;
  this.isPausedByCall = false;
  this.reading = false;
  this.readingMore = false;
  this.needReadable = false;
  this.emittedReadable = false;
  this.readableListening = false;
  this.resumeScheduled = false;
  this.dataEmitted = false;
  this.endEmitted = false;
  // The targets of `pipe` that have to drain before it goes on.
  this.blockedPipes = new Set();
  this.decoder = options?.encoding ? createDecoder(options.encoding) : null;
  this.encoding = options?.encoding || null;
}

const createDecoder = (encoding) => new (require("string_decoder").StringDecoder)(encoding);

function Readable(options) {
  if (!(this instanceof Readable)) return new Readable(options);
  this._readableState = new ReadableState(options, this, false);
  setUpStream(this, options, ["read"], () => startReading(this));
}

function startReading(stream) {
  if (stream._readableState.needReadable) readAheadSoon(stream, stream._readableState);
}

const wantsMore = (state) =>
  !state.ended && (state.length < state.highWaterMark || state.length === 0);

function emitData(stream, state, chunk) {
  if (state.blockedPipes.size > 0) state.blockedPipes.clear();
  state.dataEmitted = true;
  stream.emit("data", chunk);
}

function accept(stream, state, chunk, isAtFront) {
  if (state.flowing && state.length === 0 && !state.sync && stream.listenerCount("data") > 0) {
    emitData(stream, state, chunk);
  } else {
    state.length += state.objectMode ? 1 : chunk.length;
    if (isAtFront) state.buffer.unshift(chunk);
    else state.buffer.push(chunk);
    if (state.needReadable) announceSoon(stream, state);
  }
  readAheadSoon(stream, state);
}

function acceptEnd(stream, state) {
  state.reading = false;
  if (state.ended) return;
  const rest = state.decoder?.end();
  if (rest) {
    state.buffer.push(rest);
    state.length += state.objectMode ? 1 : rest.length;
  }
  state.ended = true;
  if (state.sync) return announceSoon(stream, state);
  state.needReadable = false;
  state.emittedReadable = true;
  return announce(stream, state);
}

function addChunk(stream, chunk, encoding, isAtFront) {
  const state = stream._readableState;
  // A string that is already in the stream's encoding needs no decoding.
  let needsDecoding = state.decoder !== null && !isAtFront && !(state.objectMode && encoding);
  if (!state.objectMode && typeof chunk === "string") {
    encoding ||= state.defaultEncoding;
    if (encoding === state.encoding) needsDecoding = false;
    else chunk = Buffer.from(chunk, encoding);
    if (isAtFront && state.encoding) chunk = chunk.toString(state.encoding);
  } else if (!state.objectMode && ArrayBuffer.isView(chunk)) {
    chunk = asBuffer(chunk);
  } else if (!state.objectMode && chunk != null) {
    fail(stream, invalidType("chunk", STRING_OR_BYTES, chunk));
    return false;
  }

  if (chunk === null) {
    acceptEnd(stream, state);
    return false;
  }
  const isEmpty = !state.objectMode && !(chunk?.length > 0);
  if (!isEmpty && (isAtFront ? state.endEmitted : state.ended)) {
    fail(
      stream,
      streamError(isAtFront ? "STREAM_UNSHIFT_AFTER_END_EVENT" : "STREAM_PUSH_AFTER_EOF"),
    );
    return false;
  }
  if (state.destroyed || state.errored) return false;
  if (!isAtFront) state.reading = false;
  if (needsDecoding && !isEmpty) chunk = state.decoder.write(chunk);
  if (state.objectMode || chunk?.length > 0) accept(stream, state, chunk, isAtFront);
  else if (!isAtFront) readAheadSoon(stream, state);
  return wantsMore(state);
}

function announceSoon(stream, state) {
  state.needReadable = false;
  if (state.emittedReadable) return;
  state.emittedReadable = true;
  process.nextTick(announce, stream, state);
}

// Emits 'readable'.
function announce(stream, state) {
  if (!state.destroyed && !state.errored && (state.length > 0 || state.ended)) {
    stream.emit("readable");
    state.emittedReadable = false;
  }
  state.needReadable = !state.flowing && !state.ended && state.length <= state.highWaterMark;
  flow(stream, state);
}

function flow(stream, state) {
  while (state.flowing && stream.read() !== null);
}

function readAheadSoon(stream, state) {
  if (state.readingMore || state.reading || !state.constructed) return;
  state.readingMore = true;
  process.nextTick(readAhead, stream, state);
}

function readAhead(stream, state) {
  const isLow = () => state.length < state.highWaterMark || (state.flowing && state.length === 0);
  for (let before = -1; !state.ended && !state.reading && isLow() && state.length !== before;) {
    before = state.length;
    stream.read(0);
  }
  state.readingMore = false;
}

// How much `read(size)` can give now. `size` is NaN for whatever there is.
function available(state, size) {
  if (size <= 0 || (state.length === 0 && state.ended)) return 0;
  if (state.objectMode) return 1;
  if (Number.isNaN(size))
    return state.length > 0 && (state.flowing || !state.decoder)
      ? state.buffer[0].length
      : state.length;
  return size <= state.length ? size : state.ended ? state.length : 0;
}

function take(state, size) {
  const { buffer } = state;
  if (state.length === 0) return null;
  state.length -= size;
  if (state.objectMode || buffer[0].length === size) return buffer.shift();
  const parts = [];
  for (let missing = size; missing > 0; missing -= parts.at(-1).length) {
    if (buffer[0].length <= missing) {
      parts.push(buffer.shift());
    } else {
      parts.push(buffer[0].slice(0, missing));
      buffer[0] = buffer[0].slice(missing);
    }
  }
  return parts.length === 1
    ? parts[0]
    : state.decoder
      ? parts.join("")
      : Buffer.concat(parts, size);
}

function endSoon(stream, state) {
  if (!state.endEmitted) process.nextTick(emitEnd, stream, state);
}

function emitEnd(stream, state) {
  if (state.errored || state.closeEmitted || state.endEmitted || state.length > 0) return;
  state.endEmitted = true;
  stream.emit("end");
  const other = stream._writableState;
  if (stream.writable && stream.allowHalfOpen === false) {
    process.nextTick(() => stream.writable && stream.end());
  } else if (
    state.autoDestroy &&
    (!other || (other.autoDestroy && (other.finished || other.writable === false)))
  ) {
    stream.destroy();
  }
}

function callRead(stream, state) {
  state.reading = state.sync = true;
  if (state.length === 0) state.needReadable = true;
  try {
    stream._read(state.highWaterMark);
  } catch (error) {
    fail(stream, error);
  }
  state.sync = false;
}

function read(requested) {
  const state = this._readableState;
  const size = Number.isInteger(requested)
    ? requested
    : requested === undefined
      ? NaN
      : parseInt(requested, 10);
  if (size > state.highWaterMark)
    state.highWaterMark = 2 ** Math.ceil(Math.log2(checkInteger(size, "size", 0, 2 ** 30)));
  if (size !== 0) state.emittedReadable = false;

  const isFull = state.length > 0 && state.length >= state.highWaterMark;
  if (size === 0 && state.needReadable && (isFull || state.ended)) {
    if (state.length === 0) endSoon(this, state);
    else announceSoon(this, state);
    return null;
  }
  let count = available(state, size);
  if (count === 0 && state.ended) {
    if (state.length === 0) endSoon(this, state);
    return null;
  }

  const isLow =
    state.needReadable || state.length === 0 || state.length - count < state.highWaterMark;
  if (
    isLow &&
    !state.ended &&
    !state.reading &&
    !state.destroyed &&
    !state.errored &&
    state.constructed
  ) {
    callRead(this, state);
    if (!state.reading) count = available(state, size);
  }
  const chunk = count > 0 ? take(state, count) : null;
  if (chunk === null) state.needReadable = state.length <= state.highWaterMark;
  if (state.length === 0 && !state.ended) state.needReadable = true;
  else if (state.length === 0 && size !== (chunk === null ? 0 : count)) endSoon(this, state);
  if (chunk !== null && !state.errorEmitted && !state.closeEmitted) emitData(this, state, chunk);
  return chunk;
}

function startFlowing(stream, state) {
  if (!state.reading) stream.read(0);
  state.resumeScheduled = false;
  stream.emit("resume");
  flow(stream, state);
  if (state.flowing && !state.reading) stream.read(0);
}

// After a listener of 'readable' has gone, those of 'data' decide whether it flows.
function reviewListeners(stream) {
  const state = stream._readableState;
  state.readableListening = stream.listenerCount("readable") > 0;
  if (state.resumeScheduled && !state.isPausedByCall) state.flowing = true;
  else if (stream.listenerCount("data") > 0) stream.resume();
  else if (!state.readableListening) state.flowing = null;
}

function on(name, listener) {
  Stream.prototype.on.call(this, name, listener);
  const state = this._readableState;
  if (name === "data") {
    state.readableListening = this.listenerCount("readable") > 0;
    if (state.flowing !== false) this.resume();
  } else if (name === "readable" && !state.endEmitted && !state.readableListening) {
    state.readableListening = state.needReadable = true;
    state.flowing = state.emittedReadable = false;
    if (state.length > 0) announceSoon(this, state);
    else if (!state.reading) process.nextTick(() => this.read(0));
  }
  return this;
}

function removeListener(name, listener) {
  Stream.prototype.removeListener.call(this, name, listener);
  if (name === "readable") process.nextTick(reviewListeners, this);
  return this;
}

inherit(Readable, Stream, members);
mixIn(Readable.prototype, require("internal/streams/piping"));
mixIn(Readable.prototype, {
  read,
  on,
  addListener: on,
  removeListener,
  off: removeListener,
  removeAllListeners(...names) {
    Stream.prototype.removeAllListeners.apply(this, names);
    if (names[0] === "readable" || names[0] === undefined) process.nextTick(reviewListeners, this);
    return this;
  },
  push(chunk, encoding) {
    return addChunk(this, chunk, encoding, false);
  },
  unshift(chunk, encoding) {
    return addChunk(this, chunk, encoding, true);
  },
  _read() {
    throw streamError("METHOD_NOT_IMPLEMENTED", "_read()");
  },
  setEncoding(encoding) {
    const state = this._readableState;
    state.decoder = createDecoder(encoding);
    state.encoding = state.decoder.encoding;
    const text = state.buffer.map((chunk) => state.decoder.write(chunk)).join("");
    state.buffer = text === "" ? [] : [text];
    state.length = text.length;
    return this;
  },
  resume() {
    const state = this._readableState;
    if (!state.flowing) {
      state.flowing = !state.readableListening;
      if (!state.resumeScheduled) process.nextTick(startFlowing, this, state);
      state.resumeScheduled = true;
    }
    state.isPausedByCall = false;
    return this;
  },
  pause() {
    const state = this._readableState;
    if (state.flowing !== false) {
      state.flowing = false;
      this.emit("pause");
    }
    state.isPausedByCall = true;
    return this;
  },
  isPaused() {
    return this._readableState.isPausedByCall || this._readableState.flowing === false;
  },
  [Symbol.asyncIterator]() {
    return require("internal/streams/iteration").iterate(this);
  },
  iterator(options) {
    return require("internal/streams/iteration").iterate(this, options);
  },
  compose(stream) {
    return require("internal/streams/compose").compose(this, stream);
  },
  get readable() {
    const state = this._readableState;
    return isOpen(state, "readable") && !state.errorEmitted && !state.endEmitted;
  },
  set readable(value) {
    if (this._readableState) this._readableState.readable = Boolean(value);
  },
  get readableFlowing() {
    return this._readableState.flowing;
  },
  set readableFlowing(value) {
    this._readableState.flowing = value;
  },
  get readableDidRead() {
    return this._readableState.dataEmitted;
  },
  get readableHighWaterMark() {
    return this._readableState.highWaterMark;
  },
  get readableBuffer() {
    return this._readableState?.buffer;
  },
  get readableLength() {
    return this._readableState.length;
  },
  get readableObjectMode() {
    return this._readableState?.objectMode ?? false;
  },
  get readableEncoding() {
    return this._readableState?.encoding ?? null;
  },
  get readableEnded() {
    return this._readableState?.endEmitted ?? false;
  },
  get readableAborted() {
    return hasFailed(this._readableState, "readable") && !this._readableState.endEmitted;
  },
});
for (const name of "map filter flatMap drop take every some find forEach reduce toArray".split(
  " ",
)) {
  defineHidden(Readable.prototype, name, function (...args) {
    return require("internal/streams/operators")[name](this, ...args);
  });
}

Readable.ReadableState = ReadableState;
Readable.wrap = (source, options) =>
  new Readable({ objectMode: source.readableObjectMode ?? true, ...options }).wrap(source);
defineForwarding(Readable, "internal/streams/iteration", "from");
require("internal/unsupported").addPlaceholders(Readable, "stream.Readable", "fromWeb toWeb");

module.exports = { Readable, startReading };
