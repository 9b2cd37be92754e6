// stream.pipeline: joins streams, iterables and functions, and destroys all if one fails.
const {
  AbortError,
  checkFunction,
  codedError,
  missingArguments,
  whenAborted,
} = require("internal/errors");
const { streamError } = require("internal/streams/base");
const { destroyStream, finished, hasReadableSide, isStream } = require("internal/streams/finished");
const { from, iterate } = require("internal/streams/iteration");

const asIterable = (source) =>
  isStream(source) && !source[Symbol.asyncIterator] ? iterate(source) : source;

// Gives what comes out of the last stage.
function connect(stages, { signal, end: endsLast = true }, callback) {
  if (stages.length === 1 && Array.isArray(stages[0])) [stages] = stages;
  if (stages.length < 2) throw missingArguments("streams");
  const controller = stages.some((stage) => typeof stage === "function")
    ? new AbortController()
    : null;
  // The streams that have not finished.
  const open = new Set();
  let awaited = 0;
  let failure;
  let result;

  function abandon(error) {
    // A stream that closes early is usually the result of a better error.
    if (!failure || failure.code === "ERR_STREAM_PREMATURE_CLOSE") failure = error;
    controller?.abort();
    for (const stream of open) destroyStream(stream, failure);
    open.clear();
  }
  const stopWatchingSignal = whenAborted(signal, () => abandon(new AbortError(signal)));

  // Gives a function that one more part of the work has to call.
  function expect() {
    let isDone = false;
    awaited++;
    return (error) => {
      if (isDone) return;
      isDone = true;
      if (error) abandon(error);
      if (--awaited > 0) return;
      stopWatchingSignal();
      process.nextTick(callback, failure, result);
    };
  }

  function watch(stream, readable, writable) {
    const done = expect();
    open.add(stream);
    finished(stream, { readable, writable }, (error) => {
      open.delete(stream);
      if (error) destroyStream(stream, error);
      done(error);
    });
  }

  function feed(source, target, endsTarget) {
    if (target.closed || target.destroyed) {
      throw codedError(
        Error,
        "ERR_STREAM_UNABLE_TO_PIPE",
        "Cannot pipe to a closed or destroyed stream",
      );
    }
    if (!hasReadableSide(source)) watch((source = from(source)), true, false);
    source.pipe(target, { end: endsTarget });
    // Nothing would read the source again.
    target.once(
      "close",
      () =>
        open.has(source) && !source.readableEnded && abandon(streamError("STREAM_PREMATURE_CLOSE")),
    );
    if (!endsTarget) target.once("error", abandon);
  }

  let output;
  stages.forEach((stage, i) => {
    const isLast = i === stages.length - 1;
    if (typeof stage === "function") {
      const context = { signal: controller.signal };
      output = i === 0 ? stage(context) : stage(asIterable(output), context);
      if (!isLast) return;
      const done = expect();
      const consumed =
        typeof output?.then === "function"
          ? output
          : Array.fromAsync(output, () => {}).then(() => {});
      consumed.then((value) => done(void (result = value)), done);
    } else if (isStream(stage)) {
      const endsIt = i > 0 && !stage._isStdio && (!isLast || endsLast);
      if (i > 0) feed(output, stage, endsIt);
      if (!isLast || endsIt) watch(stage, !isLast, endsIt);
      output = stage;
    } else {
      output = stage;
    }
  });
  if (signal?.aborted) process.nextTick(abandon, new AbortError(signal));
  return output;
}

function pipeline(...stages) {
  const callback = checkFunction(stages.pop(), "streams[stream.length - 1]");
  return connect(stages, {}, callback);
}

module.exports = { connect, pipeline };
