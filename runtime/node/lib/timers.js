// timers: the global timer functions.
const { defineComputed } = require("internal/properties");

module.exports = require("binding/values").timerFunctions();
defineComputed(module.exports, "promises", () => require("timers/promises"));
