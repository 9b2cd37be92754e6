// async_hooks: AsyncLocalStorage and AsyncResource.
//
// The runtime carries one context from where work is queued to where it runs. That is a Map from
// each storage to its store, which is never changed once it is made; or undefined.
const { asyncContext, setAsyncContext } = require("binding/values");
const { checkFunction, checkString } = require("internal/errors");

function runInContext(context, callback, receiver, args) {
  const outer = asyncContext();
  setAsyncContext(context);
  try {
    return Reflect.apply(callback, receiver, args);
  } finally {
    setAsyncContext(outer);
  }
}

let lastId = 1;
let runningId = 0;

class AsyncResource {
  #id = ++lastId;
  #triggerId = runningId;
  #context = asyncContext();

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
      return runInContext(this.#context, callback, receiver, args);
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

class AsyncLocalStorage {
  #defaultValue;
  #name;

  constructor({ defaultValue, name = "" } = {}) {
    this.#defaultValue = defaultValue;
    this.#name = `${name}`;
  }

  static bind(callback) {
    return AsyncResource.bind(callback);
  }
  static snapshot() {
    return AsyncResource.bind((callback, ...args) => callback(...args));
  }

  #contextWith(store) {
    return new Map(asyncContext()).set(this, store);
  }

  get name() {
    return this.#name;
  }
  getStore() {
    return asyncContext()?.has(this) ? asyncContext().get(this) : this.#defaultValue;
  }
  run(store, callback, ...args) {
    return runInContext(this.#contextWith(store), callback, null, args);
  }
  exit(callback, ...args) {
    return this.run(undefined, callback, ...args);
  }
  enterWith(store) {
    setAsyncContext(this.#contextWith(store));
  }

  disable() {
    const context = new Map(asyncContext());
    context.delete(this);
    setAsyncContext(context);
  }
}

module.exports = {
  AsyncLocalStorage,
  AsyncResource,
  executionAsyncId: () => runningId,
  triggerAsyncId: () => 0,
};
