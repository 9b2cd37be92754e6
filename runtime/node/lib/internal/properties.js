// Ways to define properties that the scripts share.

function defineHidden(target, key, value) {
  return Object.defineProperty(target, key, {
    value,
    writable: true,
    enumerable: false,
    configurable: true,
  });
}

// Each of the space-separated `names` becomes the export of that name from `script`, which is not
// loaded until one is read.
function defineLazy(target, script, names) {
  for (const name of names.split(" ")) defineComputed(target, name, () => require(script)[name]);
}

// A property whose value is computed on first use.
function defineComputed(target, key, compute) {
  let isKnown = false;
  let known;
  Object.defineProperty(target, key, {
    enumerable: true,
    configurable: true,
    get() {
      if (!isKnown) [known, isKnown] = [compute(), true];
      return known;
    },
    set(value) {
      Object.defineProperty(this, key, {
        value,
        writable: true,
        enumerable: true,
        configurable: true,
      });
    },
  });
}

// Functions that load `script` only when called, even if an ES module imports them.
function defineForwarding(target, script, names) {
  for (const name of names.split(" ")) {
    target[name] = { [name]: (...args) => require(script)[name](...args) }[name];
  }
}

// Makes `Derived` a subclass of `Base`, where both can be called without `new`, as old packages
// do. `members` become enumerable, as they are in Node.
function inherit(Derived, Base, members = {}) {
  Object.setPrototypeOf(Derived.prototype, Base.prototype);
  if (Base !== Object) Object.setPrototypeOf(Derived, Base);
  mixIn(Derived.prototype, members);
}

// Copies accessors as accessors, and hides them.
function mixIn(target, members) {
  for (const key of Reflect.ownKeys(members)) {
    const descriptor = Object.getOwnPropertyDescriptor(members, key);
    descriptor.enumerable = "value" in descriptor;
    Object.defineProperty(target, key, descriptor);
  }
}

// Gives a class what Web IDL gives an interface: a tag, and enumerable members.
function exposeInterface(Class) {
  for (const key of Object.getOwnPropertyNames(Class.prototype)) {
    if (key !== "constructor") Object.defineProperty(Class.prototype, key, { enumerable: true });
  }
  Object.defineProperty(Class.prototype, Symbol.toStringTag, {
    value: Class.name,
    configurable: true,
  });
}

const customInspect = Symbol.for("nodejs.util.inspect.custom");

// Makes instances print as the class's name and the object that `fieldsOf` gives.
function inspectAs(Class, fieldsOf) {
  defineHidden(Class.prototype, customInspect, function (depth, options, inspect) {
    const name = this.constructor.name;
    if (depth < 0) return `[${name}]`;
    const Named = { [name]: class {} }[name];
    return inspect(Object.assign(new Named(), fieldsOf(this)), { ...options, depth });
  });
}

module.exports = {
  customInspect,
  customPromisify: Symbol.for("nodejs.util.promisify.custom"),
  defineComputed,
  defineForwarding,
  defineHidden,
  defineLazy,
  exposeInterface,
  inherit,
  inspectAs,
  mixIn,
};
