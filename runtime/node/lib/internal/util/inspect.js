// The properties of util.inspect, which is itself native.
const { inspect } = require("binding/values");
const { checkObject } = require("internal/errors");
const { defineComputed } = require("internal/properties");

// The native looks for a data property, so that it pays nothing while the defaults are untouched.
function exposeDefaults() {
  const value = {
    showHidden: false,
    depth: 2,
    colors: false,
    customInspect: true,
    showProxy: false,
    maxArrayLength: 100,
    maxStringLength: 10000,
    breakLength: 80,
    compact: 3,
    sorted: false,
    getters: false,
    numericSeparator: false,
  };
  Object.defineProperty(inspect, "defaultOptions", { value, writable: true });
  return value;
}

Object.defineProperty(inspect, "defaultOptions", {
  configurable: true,
  get: exposeDefaults,
  set(options) {
    Object.assign(exposeDefaults(), checkObject(options, "options"));
  },
});
defineComputed(inspect, "colors", () => require("internal/util/styles").colors);
inspect.styles = {
  __proto__: null,
  special: "cyan",
  number: "yellow",
  bigint: "yellow",
  boolean: "yellow",
  undefined: "grey",
  null: "bold",
  string: "green",
  symbol: "green",
  date: "magenta",
  regexp: "red",
  module: "underline",
};

module.exports = inspect;
