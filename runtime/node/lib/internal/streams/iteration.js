// From streams to asynchronous iterators, and back.
const { codedError, invalidType } = require("internal/errors");
const { destroyStream, finished } = require("internal/streams/finished");
const { Readable } = require("internal/streams/readable");

exports.iterate = async function* (stream, options) {
  if (typeof stream.read !== "function") stream = Readable.wrap(stream);
  let wake = null;
  // Undefined until the stream is over, and then null or its error.
  let outcome;
  const onReadable = () => wake?.();
  stream.on("readable", onReadable);
  const stopWatching = finished(stream, { writable: false }, (error) => {
    outcome = error ?? null;
    wake?.();
  });
  try {
    for (;;) {
      const chunk = stream.destroyed ? null : stream.read();
      if (chunk !== null) yield chunk;
      else if (outcome) throw outcome;
      else if (outcome === null) return;
      else await new Promise((resolve) => (wake = resolve));
    }
  } finally {
    const isHalfOpen = outcome === null && stream.allowHalfOpen && stream.writable;
    if (
      (outcome || options?.destroyOnReturn !== false) &&
      !isHalfOpen &&
      (outcome === undefined || stream._readableState.autoDestroy)
    ) {
      destroyStream(stream);
    } else {
      stream.off("readable", onReadable);
      stopWatching();
    }
  }
};

exports.from = function (iterable, options) {
  if (typeof iterable === "string" || iterable instanceof Buffer) iterable = [iterable];
  const isAsync = Boolean(iterable?.[Symbol.asyncIterator]);
  if (!isAsync && !iterable?.[Symbol.iterator])
    throw invalidType("iterable", "an instance of Iterable", iterable);
  const iterator = isAsync ? iterable[Symbol.asyncIterator]() : iterable[Symbol.iterator]();
  const stream = new Readable({ objectMode: true, highWaterMark: 1, ...options });
  let isPulling = false;

  async function pull() {
    isPulling = true;
    try {
      for (let hasRoom = true; hasRoom;) {
        const { value, done } = isAsync ? await iterator.next() : iterator.next();
        if (done) return void stream.push(null);
        const chunk = typeof value?.then === "function" ? await value : value;
        if (chunk === null)
          throw codedError(
            TypeError,
            "ERR_STREAM_NULL_VALUES",
            "May not write null values to stream",
          );
        hasRoom = stream.push(chunk);
      }
      isPulling = false;
    } catch (error) {
      stream.destroy(error);
    }
    return undefined;
  }

  async function close(error) {
    if (error && iterator.throw && (await iterator.throw(error)).done) return;
    await iterator.return?.();
  }

  stream._read = () => void (isPulling || pull());
  stream._destroy = (error, callback) =>
    void close(error).then(
      () => process.nextTick(callback, error),
      (failure) => process.nextTick(callback, failure),
    );
  return stream;
};
