// Duplex, which is both readable and writable, and Transform, which reads what was written.
const { defineForwarding, inherit } = require("internal/properties");
const { adoptMethods, streamError } = require("internal/streams/base");
const { setUpStream } = require("internal/streams/lifecycle");
const { Readable, startReading } = require("internal/streams/readable");
const { startWriting, Writable, writableMembers } = require("internal/streams/writable");

function Duplex(options) {
  if (!(this instanceof Duplex)) return new Duplex(options);
  this._readableState = new Readable.ReadableState(options, this, true);
  this._writableState = new Writable.WritableState(options, this, true);
  this.allowHalfOpen = options?.allowHalfOpen !== false;
  if (options?.readable === false)
    Object.assign(this._readableState, { readable: false, ended: true, endEmitted: true });
  if (options?.writable === false) {
    Object.assign(this._writableState, {
      writable: false,
      ending: true,
      ended: true,
      finished: true,
    });
  }
  setUpStream(this, options, ["read", "write", "writev", "final"], () => {
    startReading(this);
    startWriting(this);
  });
}
inherit(Duplex, Readable, writableMembers);
defineForwarding(Duplex, "internal/streams/compose", "from");

// The callback of a write, held back until the reader wants more.
const heldCallback = Symbol("heldCallback");

function Transform(options) {
  if (!(this instanceof Transform)) return new Transform(options);
  Duplex.call(this, options);
  this._readableState.sync = false;
  this[heldCallback] = null;
  if (options) adoptMethods(this, options, ["transform", "flush"]);
  // A subclass with a _final of its own still has to be flushed.
  this.on("prefinish", () => this._final !== flushAndEnd && flushAndEnd.call(this));
}

function flushAndEnd(callback) {
  const done = (error, data) => {
    if (error) return callback ? callback(error) : this.destroy(error);
    if (data != null) this.push(data);
    this.push(null);
    return callback?.();
  };
  if (typeof this._flush === "function" && !this.destroyed) this._flush(done);
  else done();
}

inherit(Transform, Duplex, {
  _final: flushAndEnd,
  _transform() {
    throw streamError("METHOD_NOT_IMPLEMENTED", "_transform()");
  },
  _write(chunk, encoding, callback) {
    const output = this._readableState;
    const lengthBefore = output.length;
    this._transform(chunk, encoding, (error, data) => {
      if (error) return callback(error);
      if (data != null) this.push(data);
      if (output.ended) return process.nextTick(callback);
      const hasRoom =
        this._writableState.ended ||
        output.length === lengthBefore ||
        output.length < output.highWaterMark;
      return hasRoom ? callback() : void (this[heldCallback] = callback);
    });
  },
  _read() {
    const callback = this[heldCallback];
    this[heldCallback] = null;
    callback?.();
  },
});

function PassThrough(options) {
  if (!(this instanceof PassThrough)) return new PassThrough(options);
  Transform.call(this, options);
}

inherit(PassThrough, Transform, {
  _transform(chunk, encoding, callback) {
    callback(null, chunk);
  },
});

module.exports = { Duplex, PassThrough, Transform };
