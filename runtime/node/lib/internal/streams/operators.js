// The methods of Readable that work on its chunks as those of arrays do.
const { AbortError, checkFunction, codedError } = require("internal/errors");
const { from } = require("internal/streams/iteration");

// Yields [chunk, result] in order, with up to `concurrency` calls under way.
async function* applyToEach(
  stream,
  callback,
  { concurrency = 1, signal = new AbortController().signal } = {},
) {
  const underWay = [];
  for await (const chunk of stream) {
    if (signal.aborted) throw new AbortError(signal);
    const call = (async () => [chunk, await callback(chunk, { signal })])();
    // It is awaited in its turn.
    call.catch(() => {});
    if (underWay.push(call) >= concurrency) yield underWay.shift();
  }
  yield* underWay;
}

const transforming = (select) => (stream, callback, options) => {
  checkFunction(callback, "fn");
  return from(
    (async function* () {
      for await (const [chunk, result] of applyToEach(stream, callback, options))
        yield* select(chunk, result);
    })(),
  );
};

async function findMatch(stream, callback, options, isWanted) {
  for await (const [chunk, result] of applyToEach(stream, checkFunction(callback, "fn"), options)) {
    if (isWanted(result)) return { chunk };
  }
  return null;
}

async function* slice(stream, start, end) {
  if (end <= 0) return;
  let index = 0;
  for await (const chunk of stream) {
    if (index >= start) yield chunk;
    if (++index >= end) return;
  }
}

module.exports = {
  map: transforming((chunk, result) => [result]),
  filter: transforming((chunk, result) => (result ? [chunk] : [])),
  flatMap: transforming((chunk, result) => result),
  drop: (stream, count) => from(slice(stream, count, Infinity)),
  take: (stream, count) => from(slice(stream, 0, count)),
  some: async (stream, callback, options) =>
    (await findMatch(stream, callback, options, Boolean)) !== null,
  every: async (stream, callback, options) =>
    (await findMatch(stream, callback, options, (result) => !result)) === null,
  find: async (stream, callback, options) =>
    (await findMatch(stream, callback, options, Boolean))?.chunk,
  forEach: async (stream, callback, options) =>
    void (await findMatch(stream, callback, options, () => false)),
  toArray: (stream) => Array.fromAsync(stream),
  async reduce(stream, reducer, ...initial) {
    checkFunction(reducer, "reducer");
    let total = initial.slice(0, 1);
    for await (const chunk of stream)
      total = [total.length === 0 ? chunk : await reducer(total[0], chunk)];
    if (total.length > 0) return total[0];
    throw codedError(
      TypeError,
      "ERR_MISSING_ARGS",
      "Reduce of an empty stream requires an initial value",
    );
  },
};
