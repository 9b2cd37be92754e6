// timers/promises: timers that settle promises.
const timers = require("timers");
const { AbortError, checkObject, checkSignal, whenAborted } = require("internal/errors");

// `start` sets a timer that calls its argument.
const waitFor = (start, value, options) =>
  new Promise((resolve, reject) => {
    const { signal, ref = true } = checkObject(options, "options");
    if (checkSignal(signal)?.aborted) throw new AbortError(signal);
    const stopWatching = whenAborted(signal, () => {
      timer.close();
      reject(new AbortError(signal));
    });
    const timer = start(() => {
      stopWatching();
      resolve(value);
    });
    if (!ref) timer.unref();
  });

const setTimeout = (delay, value, options = {}) =>
  waitFor((done) => timers.setTimeout(done, delay), value, options);
const setImmediate = (value, options = {}) => waitFor(timers.setImmediate, value, options);

async function* setInterval(delay, value, { signal, ref = true } = {}) {
  let due = 0;
  let wake;
  const timer = timers.setInterval(() => {
    due++;
    wake?.();
  }, delay);
  if (!ref) timer.unref();
  const stopWatching = whenAborted(checkSignal(signal), () => wake?.());
  try {
    while (!signal?.aborted) {
      if (due === 0) await new Promise((resolve) => (wake = resolve));
      for (; due > 0; due--) yield value;
    }
    throw new AbortError(signal);
  } finally {
    timer.close();
    stopWatching();
  }
}

const scheduler = {
  wait: (delay, options) => setTimeout(delay, undefined, options),
  yield: () => setImmediate(),
};

module.exports = { setTimeout, setImmediate, setInterval, scheduler };
