// stream.finished: one call when a stream has ended, failed or closed too early.
const { AbortError, checkFunction, invalidType, whenAborted } = require("internal/errors");
const { streamError } = require("internal/streams/base");

// These also know the streams of packages, which may have no states.
const hasReadableSide = (stream) =>
  typeof stream?.pipe === "function" &&
  typeof stream.on === "function" &&
  (stream._readableState ? stream._readableState.readable !== false : !stream._writableState);
const hasWritableSide = (stream) =>
  typeof stream?.write === "function" &&
  typeof stream.on === "function" &&
  (stream._writableState ? stream._writableState.writable !== false : !stream._readableState);
const isStream = (value) =>
  Boolean(value?._readableState || value?._writableState) ||
  hasReadableSide(value) ||
  hasWritableSide(value);

function finished(stream, options, callback) {
  if (callback === undefined) [options, callback] = [{}, options];
  checkFunction(callback, "callback");
  if (!isStream(stream))
    throw invalidType("stream", "an instance of ReadableStream, WritableStream, or Stream", stream);
  const {
    readable = hasReadableSide(stream),
    writable = hasWritableSide(stream),
    signal,
    error,
  } = options ?? {};
  const input = stream._readableState;
  const output = stream._writableState;
  const state = output ?? input;
  let hasEnded = !readable || Boolean(input?.endEmitted);
  let hasFinished = !writable || Boolean(output?.finished);
  const watchesAllSides =
    readable === hasReadableSide(stream) && writable === hasWritableSide(stream);
  const willClose =
    Boolean(state?.autoDestroy && state.emitClose) && state.closed === false && watchesAllSides;

  function report(...outcome) {
    const call = callback;
    callback = null;
    stopWatchingSignal();
    call?.apply(stream, outcome);
  }
  function onSideDone() {
    if (hasEnded && hasFinished && (!willClose || stream.destroyed)) report();
  }
  function onClose() {
    const failure = output?.errored || input?.errored;
    const isRead = hasEnded || (input?.ended && input.length === 0);
    const isWritten = hasFinished || (output?.ended && output.length === 0);
    if (failure instanceof Object) report(failure);
    else if (isRead && isWritten) report();
    else report(streamError("STREAM_PREMATURE_CLOSE"));
  }
  const listeners = {
    end: () => onSideDone((hasEnded = true)),
    finish: () => onSideDone((hasFinished = true)),
    close: onClose,
    ...(error !== false && { error: report }),
  };
  for (const name in listeners) stream.on(name, listeners[name]);
  const abort = () => report(new AbortError(signal));
  const stopWatchingSignal = whenAborted(signal, abort);

  const isOver =
    state?.closed || (!willClose && (state?.errorEmitted || (hasEnded && hasFinished)));
  if (isOver) process.nextTick(onClose);
  else if (signal?.aborted) process.nextTick(abort);
  return () => {
    callback = null;
    stopWatchingSignal();
    for (const name in listeners) stream.removeListener(name, listeners[name]);
  };
}

// Without an error, a stream that has not run to its end gets an AbortError.
function destroyStream(stream, error) {
  if (stream.destroyed) return;
  const isComplete =
    !(hasReadableSide(stream) && stream.readable) &&
    !(hasWritableSide(stream) && !stream.writableFinished);
  if (typeof stream.destroy === "function")
    stream.destroy(error ?? (isComplete ? undefined : new AbortError()));
  else stream.close?.();
}

module.exports = { destroyStream, finished, hasReadableSide, hasWritableSide, isStream };
