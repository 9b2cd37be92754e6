const EventEmitter = require("node:events");
const { record, settled, show, showAsync } = require("./show");

const withEmitter = (action, options) =>
  ((log) => [action(new EventEmitter(options), log), log])([]);
const soon = (action) => setImmediate(action);
function Old() {}
Old.prototype = Object.create(EventEmitter.prototype);

show(
  () =>
    withEmitter((e, log) => {
      e.on("a", (x) => log.push(`on ${x}`))
        .once("a", (x) => log.push(`once ${x}`))
        .prependListener("a", () => log.push("first"));
      return [e.emit("a", 1), e.emit("a", 2), e.emit("b"), e.listenerCount("a"), e.eventNames()];
    }),
  () =>
    withEmitter((e, log) => {
      const second = () => log.push("second");
      e.on("a", () => e.off("a", second))
        .on("a", second)
        .emit("a");
      e.emit("a");
    }),
  () =>
    withEmitter(
      (e, log) =>
        void record(e, "removeListener newListener", log) ??
        e.once("a", Math.abs).removeAllListeners().eventNames(),
    ),
  () =>
    withEmitter((e) => [
      e.once("a", Math.abs).listeners("a"),
      e.rawListeners("a")[0].listener,
      EventEmitter.getEventListeners(e, "a"),
    ]),
  () => new EventEmitter().emit("error", new RangeError("boom")),
  () => new EventEmitter().emit("error", { a: 1 }),
  () => new EventEmitter().on("a", 1),
  () => new EventEmitter().setMaxListeners(-1),
  () => [
    new Old().on("a", Math.abs).listenerCount("a"),
    new Old().listenerCount("a"),
    new Old().getMaxListeners(),
  ],
  () =>
    ((target, log) => {
      const handler = { handleEvent: (event) => log.push(event.detail, event.target === target) };
      target.addEventListener("a", handler, { once: true });
      target.addEventListener("a", handler);
      target.addEventListener(
        "a",
        (event) => (event.preventDefault(), event.stopImmediatePropagation()),
      );
      target.addEventListener("a", () => log.push("never"));
      return [
        target.dispatchEvent(new CustomEvent("a", { detail: 1, cancelable: true })),
        target.dispatchEvent(new Event("a")),
        log,
      ];
    })(new EventTarget(), []),
  () => new EventTarget().dispatchEvent({}),
  () =>
    ((c, log) => {
      const any = AbortSignal.any([c.signal]);
      c.signal.onabort = (event) => log.push(event.type, any.aborted);
      any.addEventListener("abort", () => log.push("any"));
      c.abort();
      c.abort("again");
      return [log, c, any.reason.name, any.reason.code, any.reason instanceof Error];
    })(new AbortController(), []),
  () => AbortSignal.abort().throwIfAborted(),
  () => new AbortSignal(),
  () => [
    String(new DOMException("m", "NotFoundError")),
    DOMException.DATA_CLONE_ERR,
    new DOMException().code,
  ],
);
showAsync(
  () => withEmitter((e) => (soon(() => e.emit("a", 1, 2)), EventEmitter.once(e, "a")))[0],
  () =>
    withEmitter(
      (e) => (soon(() => e.emit("error", new Error("no"))), EventEmitter.once(e, "a")),
    )[0],
  () => EventEmitter.once(new EventEmitter(), "a", { signal: AbortSignal.abort() }),
  () =>
    withEmitter(
      (e) => (
        soon(() => ["a", "a", "end"].forEach((name, i) => e.emit(name, i))),
        Array.fromAsync(EventEmitter.on(e, "a", { close: ["end"] }))
      ),
    )[0],
  () =>
    settled(
      withEmitter(
        (e, log) =>
          record(e, "error", log) &&
          e.on("a", async () => Promise.reject(new Error("late"))).emit("a"),
        { captureRejections: true },
      ),
    ),
  () =>
    new Promise((resolve) => {
      process
        .removeAllListeners("warning")
        .once("warning", (warning) => resolve([warning.name, warning.message, warning.count]));
      new EventEmitter().setMaxListeners(1).on("a", Math.abs).on("a", Math.abs);
    }),
  () =>
    require("node:timers/promises")
      .setTimeout(10_000, 0, { signal: AbortSignal.timeout(1) })
      .catch((error) => [error.code, error.cause.name]),
);
