// structuredClone: a deep copy by the HTML Standard's rules.
const { clonePlainData, kindOf, unbox } = require("binding/values");
const { missingArguments } = require("internal/errors");
const { defineHidden } = require("internal/properties");

const ERRORS = {
  __proto__: null,
  EvalError,
  RangeError,
  ReferenceError,
  SyntaxError,
  TypeError,
  URIError,
};
const cloneError = (message) => new DOMException(message, "DataCloneError");

function refuse(value) {
  const shown =
    typeof value === "object" ? `#<${value.constructor?.name ?? "Object"}>` : String(value);
  return cloneError(`${shown} could not be cloned.`);
}

// The copy, without what may refer back to it.
function createShell(value, kind, copies) {
  switch (kind) {
    case "Object":
      if (["URL", "URLSearchParams"].includes(value[Symbol.toStringTag]))
        throw cloneError("Cannot clone object of unsupported type.");
      return {};
    case "Array":
      return new Array(value.length);
    case "Map":
      return new Map();
    case "Set":
      return new Set();
    case "Date":
      return new Date(value);
    case "RegExp":
      return new RegExp(value.source, value.flags);
    case "Error":
      return value[Symbol.toStringTag] === "DOMException"
        ? new DOMException(value.message, value.name)
        : new (ERRORS[value.name] ?? Error)();
    case "PrimitiveWrapper":
      return Object(clone(unbox(value)));
    case "SharedArrayBuffer":
      return value;
    case "ArrayBuffer": {
      if (value.detached) throw cloneError("An ArrayBuffer is detached and could not be cloned.");
      const copy = new ArrayBuffer(
        value.byteLength,
        value.resizable ? { maxByteLength: value.maxByteLength } : undefined,
      );
      new Uint8Array(copy).set(new Uint8Array(value));
      return copy;
    }
  }
  if (!ArrayBuffer.isView(value)) throw refuse(value);
  return new globalThis[kind](
    clone(value.buffer, copies),
    value.byteOffset,
    value.length ?? value.byteLength,
  );
}

function clone(value, copies) {
  if (typeof value === "symbol" || typeof value === "function") throw refuse(value);
  if (typeof value !== "object" || value === null) return value;
  let copy = copies.get(value);
  if (copy) return copy;
  const kind = kindOf(value);
  copies.set(value, (copy = createShell(value, kind, copies)));
  if (kind === "Object" || kind === "Array") {
    for (const key of Object.keys(value)) {
      const member = clone(value[key], copies);
      if (key === "__proto__")
        Object.defineProperty(copy, key, {
          value: member,
          writable: true,
          enumerable: true,
          configurable: true,
        });
      else copy[key] = member;
    }
  } else if (kind === "Map") {
    for (const [key, member] of Array.from(Map.prototype.entries.call(value)))
      copy.set(clone(key, copies), clone(member, copies));
  } else if (kind === "Set") {
    for (const member of Array.from(Set.prototype.values.call(value)))
      copy.add(clone(member, copies));
  } else if (kind === "Error") {
    for (const key of ["stack", "message", "cause"]) {
      if (Object.hasOwn(value, key)) defineHidden(copy, key, clone(value[key], copies));
    }
  }
  return copy;
}

exports.structuredClone = function structuredClone(value, options = undefined) {
  if (arguments.length === 0) throw missingArguments("value");
  const transferred = Array.from(options?.transfer ?? []);
  if (transferred.some((item) => kindOf(item) !== "ArrayBuffer"))
    throw cloneError("Found invalid object in transferList.");
  const copy = clonePlainData(value) ?? clone(value, new Map());
  for (const buffer of transferred) buffer.transfer(0);
  return copy;
};
