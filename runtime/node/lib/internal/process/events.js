// Makes `process` an EventEmitter, whose events include signals.
const EventEmitter = require("events");

const prototype = Object.getPrototypeOf(process);
Object.setPrototypeOf(prototype, EventEmitter.prototype);
EventEmitter.call(process);

// From the names of the signals that have listeners to their watchers.
const watched = new Map();

process._events.newListener = function (name) {
  // Reading it opens the channel to the parent, if there is one.
  if (name === "message" || name === "disconnect") process.channel?.ref();
  if (typeof name !== "string" || !name.startsWith("SIG") || watched.has(name)) return;
  const number = require("internal/signals").signals[name];
  if (number)
    watched.set(
      name,
      require("binding/watchers").watchSignal(number, () => process.emit(name, name, number)),
    );
};
process._events.removeListener = function (name) {
  if (!watched.has(name) || process.listenerCount(name) > 0) return;
  require("binding/watchers").close(watched.get(name));
  watched.delete(name);
};
process._events.warning = (warning) => require("internal/process/warnings").printWarning(warning);
process._eventsCount = 3;

const constructor = Object.defineProperties(function () {}, {
  name: { value: "process" },
  prototype: { value: prototype },
});
module.exports = { __proto__: EventEmitter.prototype, constructor };
