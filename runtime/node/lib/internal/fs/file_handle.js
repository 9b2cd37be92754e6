// FileHandle: an open file, for fs/promises.
const EventEmitter = require("events");
const { promised } = require("internal/fs/operations");

class FileHandle extends EventEmitter {
  #fd;

  constructor(fd) {
    super();
    this.#fd = fd;
  }

  get fd() {
    return this.#fd;
  }

  #checkOpen(syscall) {
    if (this.#fd < 0) throw Object.assign(new Error("file closed"), { code: "EBADF", syscall });
    return this;
  }

  async #run(name, ...args) {
    return promised(name, this.#checkOpen(name).fd, ...args);
  }

  chmod(mode) {
    return this.#run("fchmod", mode);
  }
  chown(uid, gid) {
    return this.#run("fchown", uid, gid);
  }
  datasync() {
    return this.#run("fdatasync");
  }
  sync() {
    return this.#run("fsync");
  }
  stat(options) {
    return this.#run("fstat", options);
  }
  truncate(length) {
    return this.#run("ftruncate", length);
  }
  utimes(atime, mtime) {
    return this.#run("futimes", atime, mtime);
  }
  readFile(options) {
    return this.#run("readFile", options);
  }
  async writeFile(data, options) {
    return require("fs/promises").writeFile(this.#checkOpen("writeFile"), data, options);
  }
  appendFile(data, options) {
    return this.writeFile(data, options);
  }

  async read(...args) {
    if (!ArrayBuffer.isView(args[0])) args.unshift(args[0]?.buffer ?? Buffer.alloc(16384));
    return { __proto__: null, bytesRead: await this.#run("read", ...args), buffer: args[0] };
  }

  async write(buffer, ...rest) {
    return { __proto__: null, bytesWritten: await this.#run("write", buffer, ...rest), buffer };
  }

  async readv(buffers, position) {
    return { __proto__: null, bytesRead: await this.#run("readv", buffers, position), buffers };
  }

  async writev(buffers, position) {
    return { __proto__: null, bytesWritten: await this.#run("writev", buffers, position), buffers };
  }

  createReadStream(options) {
    return require("fs").createReadStream(null, { ...options, fd: this });
  }
  createWriteStream(options) {
    return require("fs").createWriteStream(null, { ...options, fd: this });
  }

  readLines(options) {
    return require("readline").createInterface({
      input: this.createReadStream(options),
      crlfDelay: Infinity,
    });
  }

  close = async () => {
    if (this.#fd < 0) return;
    const closing = this.#run("close");
    this.#fd = -1;
    this.emit("close");
    await closing;
  };

  [Symbol.asyncDispose]() {
    return this.close();
  }
}

exports.FileHandle = FileHandle;
