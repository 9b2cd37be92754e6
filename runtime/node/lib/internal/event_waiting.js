// events.once and events.on: events as a promise, and as an asynchronous iterator.
const { AbortError, checkSignal, invalidType, whenAborted } = require("internal/errors");

// Collects listeners, so that they can all be removed at once.
class Subscriptions {
  #cancellers = [];

  constructor(signal, onError) {
    if (checkSignal(signal)?.aborted) throw new AbortError(signal);
    this.#cancellers.push(whenAborted(signal, () => onError(new AbortError(signal))));
  }

  add(source, name, listener) {
    if (typeof source?.on === "function") {
      source.on(name, listener);
      this.#cancellers.push(() => source.removeListener(name, listener));
    } else if (typeof source?.addEventListener === "function") {
      source.addEventListener(name, listener);
      this.#cancellers.push(() => source.removeEventListener(name, listener));
    } else {
      throw invalidType("emitter", "an instance of EventEmitter", source);
    }
  }

  cancel() {
    for (const cancel of this.#cancellers.splice(0)) cancel();
  }
}

exports.once = async function (emitter, name, options = {}) {
  return new Promise((resolve, reject) => {
    const finish = (settle, value) => {
      subscriptions.cancel();
      settle(value);
    };
    const subscriptions = new Subscriptions(options?.signal, (error) => finish(reject, error));
    subscriptions.add(emitter, name, (...args) => finish(resolve, args));
    if (name !== "error" && emitter.on)
      subscriptions.add(emitter, "error", (error) => finish(reject, error));
  });
};

const AsyncIteratorPrototype = Object.getPrototypeOf(
  Object.getPrototypeOf(async function* () {}).prototype,
);

// `pick` makes the value to give from the arguments of an event.
exports.on = function (emitter, name, options = {}, pick = (args) => args) {
  const { close = [], highWaterMark = Infinity, lowWaterMark = 1 } = options;
  const unread = [];
  const readers = [];
  let failure = null;
  let isDone = false;
  let isPaused = false;

  function finish() {
    subscriptions.cancel();
    isDone = true;
    for (const reader of readers.splice(0)) reader.resolve({ value: undefined, done: true });
    return Promise.resolve({ value: undefined, done: true });
  }
  function fail(error) {
    if (readers.length > 0) readers.shift().reject(error);
    else failure = { error };
    finish();
  }
  function receive(...args) {
    if (readers.length > 0) {
      readers.shift().resolve({ value: pick(args), done: false });
    } else if (unread.push(pick(args)) > highWaterMark && !isPaused) {
      isPaused = true;
      emitter.pause();
    }
  }
  function next() {
    if (unread.length > 0) {
      const value = unread.shift();
      if (isPaused && unread.length < lowWaterMark && !isDone) {
        isPaused = false;
        emitter.resume();
      }
      return Promise.resolve({ value, done: false });
    }
    if (failure) {
      const { error } = failure;
      failure = null;
      return Promise.reject(error);
    }
    return isDone ? finish() : new Promise((resolve, reject) => readers.push({ resolve, reject }));
  }

  const subscriptions = new Subscriptions(options.signal, fail);
  subscriptions.add(emitter, name, receive);
  if (name !== "error" && emitter.on) subscriptions.add(emitter, "error", fail);
  for (const event of close) subscriptions.add(emitter, event, finish);
  return { __proto__: AsyncIteratorPrototype, next, return: finish, throw: fail };
};
