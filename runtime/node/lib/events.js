// events: EventEmitter, and the functions that wait for its events.
//
// Packages read `_events`, so it is laid out as in Node: each name has a listener or an array of them.
const errors = require("internal/errors");
const { defineForwarding, defineHidden, inherit } = require("internal/properties");

const { checkFunction, codedError, outOfRange } = errors;
const errorMonitor = Symbol("events.errorMonitor");
const captureRejectionSymbol = Symbol.for("nodejs.rejection");
const capturesRejections = Symbol("kCapture");

function EventEmitter(options) {
  EventEmitter.init.call(this, options);
}

const listOf = (entry) =>
  entry === undefined ? [] : typeof entry === "function" ? [entry] : entry;
const unwrap = (listener) => listener.listener ?? listener;

function clearListeners(emitter) {
  emitter._events = Object.create(null);
  emitter._eventsCount = 0;
}

function warnOfLeak(emitter, name, list) {
  const limit = emitter._maxListeners ?? EventEmitter.defaultMaxListeners;
  if (limit === 0 || list.length <= limit || list.warned) return;
  list.warned = true;
  const message =
    `Possible EventEmitter memory leak detected. ${list.length} ${String(name)} listeners added to ` +
    `[${emitter.constructor?.name}]. MaxListeners is ${limit}. Use emitter.setMaxListeners() to increase limit`;
  const details = { name: "MaxListenersExceededWarning", emitter, type: name, count: list.length };
  process.emitWarning(Object.assign(new Error(message), details));
}

function add(emitter, name, listener, isFirst) {
  checkFunction(listener, "listener");
  if (emitter._events === undefined) clearListeners(emitter);
  else if (emitter._events.newListener !== undefined)
    emitter.emit("newListener", name, unwrap(listener));
  const events = emitter._events;
  if (events[name] === undefined) {
    events[name] = listener;
    emitter._eventsCount++;
  } else {
    const list = (events[name] = listOf(events[name]));
    if (isFirst) list.unshift(listener);
    else list.push(listener);
    warnOfLeak(emitter, name, list);
  }
  return emitter;
}

function wrapOnce(emitter, name, listener) {
  let hasFired = false;
  function onceWrapper(...args) {
    if (hasFired) return undefined;
    hasFired = true;
    emitter.removeListener(name, onceWrapper);
    return listener.apply(emitter, args);
  }
  onceWrapper.listener = checkFunction(listener, "listener");
  return onceWrapper;
}

function unhandledError(value) {
  if (value instanceof Error) return value;
  const shown = require("binding/values").inspect(value);
  return codedError(Error, "ERR_UNHANDLED_ERROR", `Unhandled error. (${shown})`, {
    context: value,
  });
}

function reportRejection(emitter, error, name, args) {
  if (typeof emitter[captureRejectionSymbol] === "function") {
    emitter[captureRejectionSymbol](error, name, ...args);
    return;
  }
  // A listener of 'error' that rejects must not start this again.
  emitter[capturesRejections] = false;
  try {
    emitter.emit("error", error);
  } finally {
    emitter[capturesRejections] = true;
  }
}

function callListener(emitter, listener, name, args) {
  const result = listener.apply(emitter, args);
  if (result !== undefined && emitter[capturesRejections] && typeof result?.then === "function") {
    result.then(undefined, (error) =>
      process.nextTick(reportRejection, emitter, error, name, args),
    );
  }
}

function checkLimit(count, name) {
  if (!(errors.checkNumber(count, name) >= 0)) throw outOfRange(name, ">= 0", count);
  return count;
}

inherit(EventEmitter, Object, {
  _events: undefined,
  _eventsCount: 0,
  _maxListeners: undefined,
  setMaxListeners(count) {
    this._maxListeners = checkLimit(count, "setMaxListeners");
    return this;
  },
  getMaxListeners() {
    return this._maxListeners ?? EventEmitter.defaultMaxListeners;
  },
  emit(name, ...args) {
    if (name === "error" && this._events?.[errorMonitor] !== undefined)
      this.emit(errorMonitor, ...args);
    const entry = this._events?.[name];
    if (entry === undefined) {
      if (name === "error") throw unhandledError(args[0]);
      return false;
    }
    if (typeof entry === "function") callListener(this, entry, name, args);
    else for (const listener of entry.slice()) callListener(this, listener, name, args);
    return true;
  },
  addListener(name, listener) {
    return add(this, name, listener, false);
  },
  prependListener(name, listener) {
    return add(this, name, listener, true);
  },
  once(name, listener) {
    this.on(name, wrapOnce(this, name, listener));
    return this;
  },
  prependOnceListener(name, listener) {
    this.prependListener(name, wrapOnce(this, name, listener));
    return this;
  },
  removeListener(name, listener) {
    checkFunction(listener, "listener");
    const events = this._events;
    const list = listOf(events?.[name]);
    let index = list.length - 1;
    while (index >= 0 && list[index] !== listener && list[index].listener !== listener) index--;
    if (index < 0) return this;
    const [removed] = list.splice(index, 1);
    if (list.length === 1) {
      events[name] = list[0];
    } else if (list.length === 0) {
      delete events[name];
      this._eventsCount--;
    }
    if (events.removeListener !== undefined) this.emit("removeListener", name, unwrap(removed));
    return this;
  },
  removeAllListeners(...names) {
    if (this._events === undefined) return this;
    const removesAll = names.length === 0;
    if (this._events.removeListener !== undefined) {
      const others = () =>
        Reflect.ownKeys(this._events).filter((name) => name !== "removeListener");
      for (const name of removesAll ? [...others(), "removeListener"] : [names[0]]) {
        for (const listener of listOf(this._events[name]).toReversed())
          this.removeListener(name, listener);
      }
    } else if (!removesAll && this._events[names[0]] !== undefined) {
      delete this._events[names[0]];
      this._eventsCount--;
    }
    if (removesAll) clearListeners(this);
    return this;
  },
  listeners(name) {
    return listOf(this._events?.[name]).map(unwrap);
  },
  rawListeners(name) {
    return listOf(this._events?.[name]).slice();
  },
  listenerCount(name, listener) {
    const entry = this._events?.[name];
    if (listener != null)
      return listOf(entry).filter((one) => one === listener || one.listener === listener).length;
    return entry === undefined ? 0 : typeof entry === "function" ? 1 : entry.length;
  },
  eventNames() {
    return this._events === undefined ? [] : Reflect.ownKeys(this._events);
  },
});
EventEmitter.prototype.on = EventEmitter.prototype.addListener;
EventEmitter.prototype.off = EventEmitter.prototype.removeListener;
defineHidden(EventEmitter.prototype, capturesRejections, false);

const getEventListeners = (emitter, name) =>
  typeof emitter.listeners === "function"
    ? emitter.listeners(name)
    : require("internal/event_target").listenersOf(emitter, name);

Object.assign(EventEmitter, {
  EventEmitter,
  usingDomains: false,
  captureRejectionSymbol,
  captureRejections: false,
  errorMonitor,
  defaultMaxListeners: 10,
  getEventListeners,
  getMaxListeners: (emitter) => emitter.getMaxListeners?.() ?? EventEmitter.defaultMaxListeners,
  listenerCount: (emitter, name) =>
    emitter.listenerCount?.(name) ?? getEventListeners(emitter, name).length,
  setMaxListeners(count = EventEmitter.defaultMaxListeners, ...emitters) {
    checkLimit(count, "setMaxListeners");
    if (emitters.length === 0) EventEmitter.defaultMaxListeners = count;
    // An EventTarget has no limit here.
    for (const emitter of emitters) emitter.setMaxListeners?.(count);
  },
  addAbortListener(signal, listener) {
    checkFunction(listener, "listener");
    if (errors.checkSignal(signal, "signal").aborted) queueMicrotask(listener);
    return { [Symbol.dispose]: errors.whenAborted(signal, listener) };
  },
  init(options) {
    if (this._events === undefined || this._events === Object.getPrototypeOf(this)._events)
      clearListeners(this);
    this._maxListeners ||= undefined;
    this[capturesRejections] = Boolean(
      options?.captureRejections || EventEmitter.captureRejections,
    );
  },
});
defineForwarding(EventEmitter, "internal/event_waiting", "once on");

module.exports = EventEmitter;
