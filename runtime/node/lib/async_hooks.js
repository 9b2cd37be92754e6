// async_hooks: AsyncResource. No hook can be installed, so a resource only calls through.
const { checkFunction, checkString } = require("internal/errors");

let lastId = 1;
let runningId = 0;

class AsyncResource {
  #id = ++lastId;
  #triggerId = runningId;

  constructor(type) {
    checkString(type, "type");
  }

  static bind(callback, type, receiver) {
    return new AsyncResource(type || "bound").bind(callback, receiver);
  }

  runInAsyncScope(callback, receiver, ...args) {
    const outer = runningId;
    runningId = this.#id;
    try {
      return callback.apply(receiver, args);
    } finally {
      runningId = outer;
    }
  }

  bind(callback, receiver) {
    const resource = this;
    function bound(...args) {
      return resource.runInAsyncScope(callback, receiver ?? this, ...args);
    }
    return Object.defineProperty(bound, "length", { value: checkFunction(callback, "fn").length });
  }

  emitDestroy() {
    return this;
  }
  asyncId() {
    return this.#id;
  }
  triggerAsyncId() {
    return this.#triggerId;
  }
}

module.exports = { AsyncResource, executionAsyncId: () => runningId, triggerAsyncId: () => 0 };
