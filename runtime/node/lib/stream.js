// stream: the classes, and the functions that work on any stream.
const { customPromisify, defineComputed, defineForwarding } = require("internal/properties");
const {
  asBuffer,
  getDefaultHighWaterMark,
  setDefaultHighWaterMark,
  Stream,
} = require("internal/streams/base");
const { Duplex, PassThrough, Transform } = require("internal/streams/duplex");
const {
  destroyStream,
  finished,
  hasReadableSide,
  hasWritableSide,
  isStream,
} = require("internal/streams/finished");
const { addAbortSignal } = require("internal/streams/lifecycle");
const { Readable } = require("internal/streams/readable");
const { Writable } = require("internal/streams/writable");

module.exports = Object.assign(Stream, {
  isDestroyed: (stream) => (isStream(stream) ? Boolean(stream.destroyed) : null),
  isDisturbed: (stream) => Boolean(stream?.readableDidRead || stream?.readableAborted),
  isErrored: (stream) => Boolean(stream?.errored),
  isReadable: (stream) =>
    typeof stream?.readable === "boolean" ? hasReadableSide(stream) && stream.readable : null,
  isWritable: (stream) =>
    typeof stream?.writable === "boolean" ? hasWritableSide(stream) && stream.writable : null,
  Readable,
  Writable,
  Duplex,
  Transform,
  PassThrough,
  addAbortSignal,
  finished,
  destroy: destroyStream,
  setDefaultHighWaterMark,
  getDefaultHighWaterMark,
  Stream,
  _isArrayBufferView: ArrayBuffer.isView,
  _isUint8Array: (value) => value instanceof Uint8Array,
  _uint8ArrayToBuffer: asBuffer,
});
defineForwarding(Stream, "internal/streams/pipeline", "pipeline");
defineForwarding(Stream, "internal/streams/compose", "compose duplexPair");
defineComputed(Stream, "promises", () => require("stream/promises"));
for (const name of ["pipeline", "finished"])
  defineComputed(Stream[name], customPromisify, () => Stream.promises[name]);
