// Dir: the entries of a folder, one at a time. They are all read when it is opened.
const { codedError } = require("internal/errors");

function withOptionalCallback(promise, callback) {
  if (!callback) return promise;
  return void promise.then((value) => process.nextTick(callback, null, value), callback);
}

exports.Dir = class Dir {
  #path;
  // Null once it is closed.
  #entries;

  constructor(path, entries) {
    this.#path = path;
    this.#entries = entries.values();
  }

  get path() {
    return this.#path;
  }

  #checkOpen() {
    if (!this.#entries) throw codedError(Error, "ERR_DIR_CLOSED", "Directory handle was closed");
  }

  readSync() {
    this.#checkOpen();
    return this.#entries.next().value ?? null;
  }

  closeSync() {
    this.#checkOpen();
    this.#entries = null;
  }

  read(callback) {
    return withOptionalCallback(
      Promise.try(() => this.readSync()),
      callback,
    );
  }
  close(callback) {
    return withOptionalCallback(
      Promise.try(() => this.closeSync()),
      callback,
    );
  }

  async *[Symbol.asyncIterator]() {
    try {
      for (let entry; (entry = this.readSync());) yield entry;
    } finally {
      this.#entries = null;
    }
  }

  [Symbol.dispose]() {
    this.#entries = null;
  }
  async [Symbol.asyncDispose]() {
    this.#entries = null;
  }
};
