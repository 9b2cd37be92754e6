// The CallSite objects that Error.prepareStackTrace gets, and util.getCallSites.
const { callsBelow } = require("binding/values");

class CallSite {
  // As runtime/node/CallSites.cpp describes a call.
  #call;

  constructor(call) {
    this.#call = call;
  }

  getFileName() {
    return this.isEval() ? undefined : this.#call.fileName;
  }
  getScriptNameOrSourceURL() {
    return this.getFileName();
  }
  getLineNumber() {
    return this.#call.line;
  }
  getColumnNumber() {
    return this.#call.column;
  }
  getPosition() {
    return this.#call.position;
  }
  getFunctionName() {
    return this.#call.name || null;
  }
  getTypeName() {
    return /^([^\s/]+)\.[^\s/]+ \(/.exec(this.#call.text)?.[1] ?? null;
  }
  getMethodName() {
    return this.getTypeName() && (this.#call.name.split(".").at(-1) || null);
  }
  getEvalOrigin() {
    return this.isEval() ? "eval" : undefined;
  }
  isToplevel() {
    return !this.getTypeName() && !this.isConstructor();
  }
  isConstructor() {
    return this.#call.isConstructor;
  }
  isEval() {
    return this.#call.isEval;
  }
  // A trace keeps no receivers or closures, which V8 too withholds for strict code.
  getThis() {
    return undefined;
  }
  getFunction() {
    return undefined;
  }
  // It holds no natives, and no calls that are only awaiting.
  isNative() {
    return false;
  }
  isAsync() {
    return false;
  }
  isPromiseAll() {
    return false;
  }
  getPromiseIndex() {
    return null;
  }
  toString() {
    return this.#call.text;
  }
}

exports.createCallSites = (calls) => calls.map((call) => new CallSite(call));

// The first call that it finds is that of util's forwarding function.
exports.getCallSites = function getCallSites(count) {
  return callsBelow(getCallSites, (typeof count === "number" ? count : 10) + 1)
    .slice(1)
    .map(({ name, fileName, line, column }) => {
      return {
        __proto__: null,
        functionName: name,
        scriptId: fileName,
        scriptName: fileName,
        lineNumber: line,
        column,
        columnNumber: column,
      };
    });
};
