// The names and numbers of signals.
const { codedError } = require("internal/errors");

const signals = Object.freeze(require("binding/constants").signals());

function signalNumber(signal) {
  const number = typeof signal === "number" ? signal : signals[`${signal}`.toUpperCase()];
  if (number === undefined)
    throw codedError(TypeError, "ERR_UNKNOWN_SIGNAL", `Unknown signal: ${signal}`);
  return number;
}

// Null for 0.
const signalName = (number) =>
  Object.keys(signals).find((name) => signals[name] === number) ?? null;

module.exports = { signalName, signalNumber, signals };
