// AbortController and AbortSignal.
const { DOMException } = require("internal/dom_exception");
const { checkInteger, checkSignal, illegalConstructor } = require("internal/errors");
const { EventTarget, trustedEvent } = require("internal/event_target");
const { exposeInterface, inspectAs } = require("internal/properties");

const permit = Symbol("permit");
let abortSignal;

class AbortSignal extends EventTarget {
  #isAborted = false;
  #reason;
  // Undefined until `onabort` is first set.
  #handler;
  // The signals of AbortSignal.any that follow this one.
  #followers = [];

  static {
    abortSignal = (
      signal,
      reason = new DOMException("This operation was aborted", "AbortError"),
    ) => {
      // All are marked before any listener runs.
      for (const aborted of signal.#mark(reason)) aborted.dispatchEvent(trustedEvent("abort"));
      return signal;
    };
  }

  constructor(key = undefined) {
    if (key !== permit) throw illegalConstructor();
    super();
  }

  #mark(reason) {
    if (this.#isAborted) return [];
    this.#isAborted = true;
    this.#reason = reason;
    return [this, ...this.#followers.splice(0).flatMap((follower) => follower.#mark(reason))];
  }

  static abort(reason = undefined) {
    return abortSignal(new AbortSignal(permit), reason);
  }

  static timeout(delay) {
    const signal = new AbortSignal(permit);
    const expire = () =>
      abortSignal(
        signal,
        new DOMException("The operation was aborted due to timeout", "TimeoutError"),
      );
    setTimeout(expire, checkInteger(delay, "delay", 0, 2 ** 32 - 1)).unref();
    return signal;
  }

  static any(signals) {
    const sources = Array.from(signals, (source, i) =>
      checkSignal(source ?? null, `signals[${i}]`),
    );
    const aborted = sources.find((source) => source.aborted);
    if (aborted) return AbortSignal.abort(aborted.reason);
    const signal = new AbortSignal(permit);
    for (const source of sources) source.#followers.push(signal);
    return signal;
  }

  get aborted() {
    return this.#isAborted;
  }
  get reason() {
    return this.#reason;
  }

  throwIfAborted() {
    if (this.#isAborted) throw this.#reason;
  }

  get onabort() {
    return this.#handler ?? null;
  }
  set onabort(handler) {
    if (this.#handler === undefined)
      this.addEventListener("abort", (event) => this.#handler?.call(this, event));
    this.#handler = typeof handler === "function" ? handler : null;
  }
}

class AbortController {
  #signal = new AbortSignal(permit);

  get signal() {
    return this.#signal;
  }
  abort(reason = undefined) {
    abortSignal(this.#signal, reason);
  }
}
[AbortSignal, AbortController].forEach(exposeInterface);
inspectAs(AbortSignal, ({ aborted }) => ({ aborted }));
inspectAs(AbortController, ({ signal }) => ({ signal }));

module.exports = { AbortController, AbortSignal };
