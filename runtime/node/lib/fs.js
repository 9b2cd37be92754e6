// fs: the synchronous and callback forms of the file operations.
const binding = require("binding/fs");
const { AbortError, checkFunction } = require("internal/errors");
const { constants, toPath, toSeconds } = require("internal/fs/arguments");
const { operations, performingFor, performNow } = require("internal/fs/operations");
const { Dirent, Stats } = require("internal/fs/stats");
const properties = require("internal/properties");

const { customPromisify, defineComputed, defineForwarding, defineHidden, defineLazy } = properties;
const fs = exports;

function takeCallback(args) {
  while (args.length > 0 && args.at(-1) === undefined) args.pop();
  return checkFunction(typeof args.at(-1) === "function" ? args.pop() : undefined, "cb");
}

function start(operation, args, callback) {
  try {
    operation(performingFor(callback), ...args);
  } catch (error) {
    if (!(error instanceof AbortError)) throw error;
    process.nextTick(callback, error);
  }
}

for (const [name, operation] of Object.entries(operations)) {
  const forms = {
    [name](...args) {
      start(operation, args, takeCallback(args));
    },
    [`${name}Sync`](a, b, c, d, e) {
      return operation(performNow, a, b, c, d, e);
    },
  };
  Object.assign(fs, forms);
}

// These give their buffer back, after the count.
for (const name of ["read", "readv", "write", "writev"]) {
  fs[name] = (...args) => {
    const callback = takeCallback(args);
    if (name === "read" && !ArrayBuffer.isView(args[1]))
      args.splice(1, 0, args[1]?.buffer ?? Buffer.alloc(16384));
    start(operations[name], args, (error, count = 0) => callback(error, count, args[1]));
  };
  const countName = name.startsWith("read") ? "bytesRead" : "bytesWritten";
  const bufferName = name.endsWith("v") ? "buffers" : "buffer";
  defineHidden(
    fs[name],
    customPromisify,
    (...args) =>
      new Promise((resolve, reject) => {
        fs[name](...args, (error, count, buffer) =>
          error ? reject(error) : resolve({ [countName]: count, [bufferName]: buffer }),
        );
      }),
  );
}

function existsSync(path) {
  try {
    return binding.exists(toPath(path));
  } catch {
    return false;
  }
}

function rethrow(error) {
  if (error) throw error;
}

Object.assign(fs, {
  close: (fd, callback = rethrow) => start(operations.close, [fd], checkFunction(callback, "cb")),
  cp(...args) {
    const callback = takeCallback(args);
    require("internal/fs/copy")
      .cp(...args)
      .then(() => process.nextTick(callback, null), callback);
  },
  exists: (path, callback) => void setImmediate(checkFunction(callback, "cb"), existsSync(path)),
  existsSync,
  mkdtempDisposableSync(prefix, options) {
    const path = fs.mkdtempSync(prefix, options);
    const remove = () => fs.rmSync(path, { recursive: true, force: true });
    return { path, remove, [Symbol.dispose]: remove };
  },
  Dirent,
  Stats,
  _toUnixTimestamp: toSeconds,
  constants,
});
fs.realpath.native = fs.realpath;
fs.realpathSync.native = fs.realpathSync;
defineHidden(fs.exists, customPromisify, async (path) => existsSync(path));
defineForwarding(fs, "internal/fs/copy", "cpSync");
defineForwarding(fs, "internal/fs/streams", "createReadStream createWriteStream");
defineForwarding(fs, "internal/fs/watch", "watch watchFile unwatchFile");
defineLazy(fs, "internal/fs/streams", "ReadStream WriteStream FileReadStream FileWriteStream");
defineLazy(fs, "internal/fs/dir", "Dir");
defineComputed(fs, "promises", () => require("fs/promises"));
