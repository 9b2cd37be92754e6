// process.emitWarning
const { invalidType } = require("internal/errors");

exports.printWarning = function ({ code, name, message, detail }) {
  if (process.env.NODE_NO_WARNINGS === "1" || process.noProcessWarnings) return;
  const lines = [`(node:${process.pid}) ${code ? `[${code}] ` : ""}${name}: ${message}`];
  if (typeof detail === "string") lines.push(detail);
  console.error(lines.join("\n"));
};

exports.emitWarning = function emitWarning(warning, type, code) {
  let detail;
  if (typeof type === "object" && type !== null) ({ type, code, detail } = type);
  if (typeof warning === "string") {
    warning = Object.assign(new Error(warning), {
      name: (typeof type === "string" && type) || "Warning",
    });
    if (typeof code === "string") warning.code = code;
    if (typeof detail === "string") warning.detail = detail;
    Error.captureStackTrace(warning, emitWarning);
  } else if (!(warning instanceof Error)) {
    throw invalidType("warning", "of type string or an instance of Error", warning);
  }
  if (warning.name === "DeprecationWarning" && process.noDeprecation) return;
  process.nextTick(() => process.emit("warning", warning));
};
