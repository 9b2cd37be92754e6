// DOMException.
const { exposeInterface } = require("internal/properties");

// In the order of their legacy codes, from 1. A dash is a code that has no name.
const NAMES = (
  "IndexSize - HierarchyRequest WrongDocument InvalidCharacter - NoModificationAllowed NotFound NotSupported " +
  "InUseAttribute InvalidState Syntax InvalidModification Namespace InvalidAccess - TypeMismatch Security Network " +
  "Abort URLMismatch QuotaExceeded Timeout InvalidNodeType DataClone"
).split(" ");

class DOMException extends Error {
  #name;
  #message;

  constructor(message = "", options = "Error") {
    super(undefined, typeof options === "object" ? options : undefined);
    this.#message = `${message}`;
    this.#name = `${typeof options === "object" ? (options?.name ?? "Error") : options}`;
  }

  get name() {
    return this.#name;
  }
  get message() {
    return this.#message;
  }
  get code() {
    return NAMES.findIndex((name) => `${name}Error` === this.#name) + 1;
  }
}
exposeInterface(DOMException);
NAMES.forEach((name, i) => {
  const constant = `${name.replace(/(?<=.)(?=[A-Z][a-z])/g, "_").toUpperCase()}_ERR`.replace(
    "IN_USE",
    "INUSE",
  );
  if (name !== "-") DOMException[constant] = DOMException.prototype[constant] = i + 1;
});

exports.DOMException = DOMException;
