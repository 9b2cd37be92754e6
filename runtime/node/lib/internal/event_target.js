// Event, CustomEvent and EventTarget. There is no tree, so nothing captures or bubbles.
const { codedError, invalidType, missingArguments, whenAborted } = require("internal/errors");
const { exposeInterface, inspectAs } = require("internal/properties");

// What dispatching may change of an event.
let progressOf;

class Event {
  #type;
  #options;
  #timeStamp = performance.now();
  #progress = {
    target: null,
    isDispatching: false,
    isCanceled: false,
    isStopped: false,
    skipsListeners: false,
    isTrusted: false,
  };

  static {
    progressOf = (event) =>
      Object(event) === event && #progress in event ? event.#progress : undefined;
  }

  constructor(type, options = undefined) {
    if (arguments.length === 0) throw missingArguments("type");
    this.#type = `${type}`;
    this.#options = { ...options };
  }

  get type() {
    return this.#type;
  }
  get bubbles() {
    return Boolean(this.#options.bubbles);
  }
  get cancelable() {
    return Boolean(this.#options.cancelable);
  }
  get composed() {
    return Boolean(this.#options.composed);
  }
  get timeStamp() {
    return this.#timeStamp;
  }
  get isTrusted() {
    return this.#progress.isTrusted;
  }
  get target() {
    return this.#progress.target;
  }
  get srcElement() {
    return this.target;
  }
  get currentTarget() {
    return this.#progress.isDispatching ? this.target : null;
  }
  get eventPhase() {
    return this.#progress.isDispatching ? Event.AT_TARGET : Event.NONE;
  }
  get defaultPrevented() {
    return this.#progress.isCanceled;
  }
  get returnValue() {
    return !this.defaultPrevented;
  }
  get cancelBubble() {
    return this.#progress.isStopped;
  }
  composedPath() {
    return this.#progress.isDispatching ? [this.target] : [];
  }
  preventDefault() {
    this.#progress.isCanceled = this.cancelable;
  }
  stopPropagation() {
    this.#progress.isStopped = true;
  }
  stopImmediatePropagation() {
    this.#progress.isStopped = this.#progress.skipsListeners = true;
  }
}
Object.assign(Event, { NONE: 0, CAPTURING_PHASE: 1, AT_TARGET: 2, BUBBLING_PHASE: 3 });

class CustomEvent extends Event {
  #detail;

  constructor(...args) {
    super(...args);
    this.#detail = args[1]?.detail ?? null;
  }

  get detail() {
    return this.#detail;
  }
}

const isCapturing = (options) => Boolean(typeof options === "object" ? options?.capture : options);

// What a listener throws is an uncaught exception, and does not stop the others.
function throwLater(error) {
  process.nextTick(() => {
    throw error;
  });
}

class EventTarget {
  // From types to arrays, which are replaced and never changed.
  #listeners = new Map();

  static {
    exports.listenersOf = (target, type) => target.#entriesOf(type).map((entry) => entry.listener);
  }

  #entriesOf(type) {
    return this.#listeners.get(`${type}`) ?? [];
  }

  #find(type, listener, options) {
    return this.#entriesOf(type).find(
      (entry) => entry.listener === listener && entry.capture === isCapturing(options),
    );
  }

  #remove(type, entry) {
    entry.isRemoved = true;
    this.#listeners.set(
      `${type}`,
      this.#entriesOf(type).filter((other) => other !== entry),
    );
  }

  addEventListener(type, listener, options = undefined) {
    if (arguments.length < 2) throw missingArguments("type", "listener");
    if (listener == null || options?.signal?.aborted || this.#find(type, listener, options)) return;
    if (Object(listener) !== listener)
      throw invalidType("listener", "an instance of EventListener", listener);
    const entry = {
      listener,
      capture: isCapturing(options),
      once: Boolean(options?.once),
      isRemoved: false,
    };
    this.#listeners.set(`${type}`, [...this.#entriesOf(type), entry]);
    whenAborted(options?.signal, () => this.#remove(type, entry));
  }

  removeEventListener(type, listener, options = undefined) {
    const entry = this.#find(type, listener, options);
    if (entry) this.#remove(type, entry);
  }

  dispatchEvent(event) {
    const progress = progressOf(event);
    if (!progress) throw invalidType("event", "an instance of Event", event);
    if (progress.isDispatching)
      throw codedError(
        Error,
        "ERR_EVENT_RECURSION",
        `The event "${event.type}" is already being dispatched`,
      );
    Object.assign(progress, { target: this, isDispatching: true });
    for (const entry of this.#entriesOf(event.type)) {
      if (entry.isRemoved || progress.skipsListeners) continue;
      if (entry.once) this.#remove(event.type, entry);
      try {
        const { listener } = entry;
        const result =
          typeof listener === "function"
            ? listener.call(this, event)
            : listener.handleEvent?.(event);
        result?.then?.(undefined, throwLater);
      } catch (error) {
        throwLater(error);
      }
    }
    progress.isDispatching = false;
    return !event.defaultPrevented;
  }
}
[Event, CustomEvent, EventTarget].forEach(exposeInterface);
inspectAs(Event, ({ type, defaultPrevented, cancelable, timeStamp }) => ({
  type,
  defaultPrevented,
  cancelable,
  timeStamp,
}));

function trustedEvent(type) {
  const event = new Event(type);
  progressOf(event).isTrusted = true;
  return event;
}

Object.assign(exports, { CustomEvent, Event, EventTarget, trustedEvent });
