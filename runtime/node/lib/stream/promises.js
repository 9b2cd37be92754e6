// stream/promises: pipeline and finished.
const { finished, isStream } = require("internal/streams/finished");
const { connect } = require("internal/streams/pipeline");

const isOptions = (value) =>
  typeof value === "object" &&
  value !== null &&
  !isStream(value) &&
  !value[Symbol.iterator] &&
  !value[Symbol.asyncIterator];

exports.pipeline = (...stages) =>
  new Promise((resolve, reject) => {
    const options = isOptions(stages.at(-1)) ? stages.pop() : {};
    connect(stages, options, (error, value) => (error ? reject(error) : resolve(value)));
  });

exports.finished = (stream, options = {}) =>
  new Promise((resolve, reject) => {
    const stopWatching = finished(stream, options, (error) => {
      if (options?.cleanup) stopWatching();
      return error ? reject(error) : resolve();
    });
  });
