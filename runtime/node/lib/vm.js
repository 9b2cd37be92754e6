// vm: running source text in this realm, or in a new one whose globals live in a given object.
//
// A realm's global object cannot intercept its own properties. So those of the object get
// accessors on it, what a script declares is moved over when it has run, and a proxy behind the
// global object catches all other names.
const binding = require("binding/vm");
const { checkObject, checkString, invalidType, unsupported } = require("internal/errors");

// From each contextified object to its global object, and the names that need no more forwarding.
const contexts = new WeakMap();

const NODE_GLOBALS =
  "global process performance queueMicrotask setTimeout setInterval setImmediate clearTimeout clearInterval clearImmediate";

function createContext(sandbox = {}) {
  const isGlobalItself = sandbox === exports.constants.DONT_CONTEXTIFY;
  if (!isGlobalItself && contexts.has(checkObject(sandbox, "object"))) return sandbox;
  const global = binding.createRealm();
  for (const name of NODE_GLOBALS.split(" ")) delete global[name];
  // V8 gives each context a console that prints nothing.
  for (const name of Object.keys(global.console)) global.console[name] = () => {};
  if (isGlobalItself) {
    contexts.set(global, { global });
    return global;
  }
  const handler = {
    has: (target, key) => key in target || key in sandbox,
    get: (target, key) =>
      key in target || !(key in sandbox) ? Reflect.get(target, key, global) : sandbox[key],
    set: (target, key, value) => Reflect.set(sandbox, key, value),
  };
  Object.setPrototypeOf(global, new Proxy(Object.getPrototypeOf(global), handler));
  contexts.set(sandbox, { global, builtins: new Set(Reflect.ownKeys(global)), getters: new Map() });
  return sandbox;
}

function contextOf(sandbox) {
  if (contexts.has(checkObject(sandbox, "contextifiedObject"))) return contexts.get(sandbox);
  throw invalidType("contextifiedObject", "an vm.Context", sandbox);
}

function synchronize(sandbox, { global, builtins, getters }) {
  if (sandbox === global) return;
  for (const key of Reflect.ownKeys(global)) {
    if (builtins.has(key) && !getters.has(key)) continue;
    const descriptor = Object.getOwnPropertyDescriptor(global, key);
    if (descriptor.get && descriptor.get === getters.get(key)) continue;
    if (descriptor.value !== undefined || !(key in sandbox))
      Reflect.defineProperty(sandbox, key, { ...descriptor, configurable: true });
    getters.delete(key);
  }
  for (const key of Reflect.ownKeys(sandbox)) {
    if (getters.has(key)) continue;
    getters.set(key, () => (sandbox[key] === sandbox ? global : sandbox[key]));
    binding.forwardGlobal(global, key, getters.get(key), (value) =>
      Reflect.set(sandbox, key, value),
    );
  }
}

class Script {
  #source;
  #fileName;
  // Compiled to find syntax errors, and kept for the first run in this realm.
  #compiled;

  constructor(code, options = {}) {
    const { filename = "evalmachine.<anonymous>", lineOffset = 0 } =
      typeof options === "string" ? { filename: options } : options;
    this.#source = "\n".repeat(Math.max(lineOffset, 0)) + code;
    this.#fileName = checkString(filename, "options.filename");
    this.#compiled = binding.compile(undefined, this.#source, filename);
  }

  runInThisContext() {
    const run = this.#compiled ?? binding.compile(undefined, this.#source, this.#fileName);
    this.#compiled = null;
    return run.call(globalThis);
  }

  runInContext(sandbox) {
    const context = contextOf(sandbox);
    synchronize(sandbox, context);
    try {
      return binding.compile(context.global, this.#source, this.#fileName).call(context.global);
    } finally {
      synchronize(sandbox, context);
    }
  }

  runInNewContext(sandbox) {
    return this.runInContext(createContext(sandbox));
  }
  createCachedData() {
    throw unsupported("vm.Script.prototype.createCachedData");
  }
}

function compileFunction(
  code,
  parameters = [],
  { filename = "", lineOffset, parsingContext, contextExtensions = [] } = {},
) {
  const scopes = contextExtensions.map((_, i) => `with (this[${i}]) `).join("");
  const body = checkString(code, "code").replace(/^#!/, "//");
  const script = new Script(
    `(function () { ${scopes}return function (${parameters.join(", ")}) { ${body}\n} })`,
    { filename, lineOffset },
  );
  return (parsingContext ? script.runInContext(parsingContext) : script.runInThisContext()).call(
    contextExtensions,
  );
}

Object.assign(exports, {
  Script,
  createContext,
  createScript: (code, options) => new Script(code, options),
  runInContext: (code, sandbox, options) => new Script(code, options).runInContext(sandbox),
  runInNewContext: (code, sandbox, options) => new Script(code, options).runInNewContext(sandbox),
  runInThisContext: (code, options) => new Script(code, options).runInThisContext(),
  isContext: (object) => contexts.has(checkObject(object, "object")),
  compileFunction,
  constants: {
    USE_MAIN_CONTEXT_DEFAULT_LOADER: Symbol("vm_dynamic_import_main_context_default"),
    DONT_CONTEXTIFY: Symbol("vm_context_no_contextify"),
  },
});
