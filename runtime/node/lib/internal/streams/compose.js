// Duplexes that are made of other things: stream.compose, Duplex.from and stream.duplexPair.
const { AbortError, missingArguments } = require("internal/errors");
const { Duplex, PassThrough } = require("internal/streams/duplex");
const {
  destroyStream,
  finished,
  hasReadableSide,
  hasWritableSide,
  isStream,
} = require("internal/streams/finished");
const iteration = require("internal/streams/iteration");
const { connect } = require("internal/streams/pipeline");

// Writes go to `input` and reads come from `output`; either may be null. If `completion` is given,
// the duplex does not finish before that promise has settled.
function join(input, output, completion) {
  const duplex = new Duplex({
    writable: input !== null,
    readable: output !== null,
    writableObjectMode: input?.writableObjectMode,
    readableObjectMode: output?.readableObjectMode,
    write: (chunk, encoding, callback) =>
      input.write(chunk, encoding) ? callback() : input.once("drain", callback),
    final: (callback) =>
      finished(input.end(), { readable: false }, () =>
        Promise.resolve(completion).then(() => callback(), callback),
      ),
    read: () => output.resume(),
    destroy(error, callback) {
      for (const stream of [input, output]) if (stream) destroyStream(stream, error);
      callback(error);
    },
  });
  output?.pause().on("data", (chunk) => duplex.push(chunk) || output.pause());
  output?.on("end", () => duplex.push(null));
  for (const stream of [input, output]) stream?.on("error", (error) => duplex.destroy(error));
  completion?.catch((error) => duplex.destroy(error));
  return duplex;
}

function from(source) {
  if (isStream(source)) {
    if (source instanceof Duplex) return source;
    return join(hasWritableSide(source) ? source : null, hasReadableSide(source) ? source : null);
  }
  if (typeof source === "function") {
    const input = new PassThrough({ objectMode: true });
    const controller = new AbortController();
    input.once("error", () => controller.abort(new AbortError()));
    const output = source(iteration.iterate(input), { signal: controller.signal });
    return typeof output?.then === "function"
      ? join(input, null, output)
      : join(input, iteration.from(output));
  }
  if (source?.readable || source?.writable)
    return join(source.writable ?? null, source.readable ?? null);
  return join(null, iteration.from(typeof source?.then === "function" ? [source] : source));
}

function compose(...parts) {
  if (parts.length === 0) throw missingArguments("streams");
  if (parts.length === 1) return from(parts[0]);
  const streams = parts.map((part) => (isStream(part) ? part : from(part)));
  const [first, last] = [streams[0], streams.at(-1)];
  const completion = new Promise((resolve, reject) =>
    connect(streams, {}, (error) => (error ? reject(error) : resolve())),
  );
  return join(
    hasWritableSide(first) ? first : null,
    hasReadableSide(last) ? last : null,
    completion,
  );
}

function duplexPair(options) {
  const [there, back] = [new PassThrough(options), new PassThrough(options)];
  return [join(there, back), join(back, there)];
}

module.exports = { compose, duplexPair, from };
