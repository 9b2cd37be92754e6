// ReadStream and WriteStream: files as streams.
const { Buffer } = require("buffer");
const fs = require("fs");
const { Readable, Writable, finished } = require("stream");
const { checkInteger, outOfRange } = require("internal/errors");
const { toDescriptor, toOptions, toPath } = require("internal/fs/arguments");
const { inherit, mixIn } = require("internal/properties");

const source = Symbol("source");

// Gives the options for the base class.
function initialize(stream, path, given, flags) {
  const options = typeof given === "object" ? { ...given } : toOptions(given);
  const handle = typeof options.fd === "object" ? options.fd : null;
  // `afterTransfer` waits for the read or write that is under way.
  stream[source] = { fs: options.fs ?? fs, handle, isTransferring: false, afterTransfer: null };
  stream.fd = options.fd == null ? null : toDescriptor(handle?.fd ?? options.fd);
  if (stream.fd === null) {
    stream.path = toPath(path);
    stream.flags = options.flags ?? flags;
    stream.mode = options.mode ?? 0o666;
  }
  stream.start = stream.pos =
    options.start === undefined ? undefined : checkInteger(options.start, "start", 0);
  return { ...options, autoDestroy: options.autoClose ?? true };
}

function transfer(stream, name, buffer, length, callback) {
  const state = stream[source];
  state.isTransferring = true;
  state.fs[name](stream.fd, buffer, 0, length, stream.pos, (error, count) => {
    state.isTransferring = false;
    state.afterTransfer?.();
    if (!error && stream.pos !== undefined) stream.pos += count;
    callback(error, count);
  });
}

const shared = {
  _construct(callback) {
    if (this.fd !== null) return callback();
    // graceful-fs replaces `open`, and emits 'open' or 'error' from its own.
    if (this.open !== shared.open) {
      const { emit } = this;
      this.emit = (name, ...args) => {
        if (name !== "open" && name !== "error") return emit.call(this, name, ...args);
        this.emit = emit;
        callback(name === "error" ? args[0] : null);
        return name === "open" && emit.call(this, name, ...args);
      };
      return this.open();
    }
    return this[source].fs.open(this.path, this.flags, this.mode, (error, fd) => {
      if (error) return callback(error);
      this.fd = fd;
      callback();
      this.emit("open", fd);
      return this.emit("ready");
    });
  },
  open() {},
  _destroy(error, callback) {
    const state = this[source];
    const { fd } = this;
    if (fd === null) return callback(error);
    if (state.isTransferring)
      return void (state.afterTransfer = () => this._destroy(error, callback));
    this.fd = null;
    const done = (failure) => callback(failure ?? error);
    return state.handle ? void state.handle.close().then(done, done) : state.fs.close(fd, done);
  },
  get pending() {
    return this.fd === null;
  },
};

function ReadStream(path, given) {
  if (!(this instanceof ReadStream)) return new ReadStream(path, given);
  const options = initialize(this, path, given, "r");
  this.end =
    options.end === undefined || options.end === Infinity
      ? Infinity
      : checkInteger(options.end, "end", 0);
  if (this.start > this.end) throw outOfRange("start", `<= "end" (here: ${this.end})`, this.start);
  this.bytesRead = 0;
  Readable.call(this, options);
}

inherit(ReadStream, Readable, {
  _read(size) {
    const length = Math.min(size, this.end - (this.pos ?? this.bytesRead) + 1);
    if (length <= 0) return void this.push(null);
    const buffer = Buffer.allocUnsafe(length);
    return transfer(this, "read", buffer, length, (error, count) => {
      if (this.destroyed) return;
      if (error) return void this.destroy(error);
      this.bytesRead += count;
      this.push(
        count === 0 ? null : count === length ? buffer : Buffer.from(buffer.subarray(0, count)),
      );
    });
  },
  close(callback) {
    if (callback) finished(this, callback);
    this.destroy();
  },
});
mixIn(ReadStream.prototype, shared);

function WriteStream(path, given) {
  if (!(this instanceof WriteStream)) return new WriteStream(path, given);
  const options = initialize(this, path, given, "w");
  this.bytesWritten = 0;
  Writable.call(this, { ...options, decodeStrings: true, defaultEncoding: options.encoding });
}

inherit(WriteStream, Writable, {
  _write(chunk, encoding, callback) {
    transfer(this, "write", chunk, chunk.length, (error, count) => {
      if (error) return callback(error);
      this.bytesWritten += count;
      return count < chunk.length && !this.destroyed
        ? this._write(chunk.subarray(count), encoding, callback)
        : callback();
    });
  },
  _writev(entries, callback) {
    this._write(Buffer.concat(entries.map((entry) => entry.chunk)), "buffer", callback);
  },
  close(callback) {
    if (callback && this.closed) process.nextTick(callback);
    else if (callback) this.once("close", callback);
    if (!this._writableState.autoDestroy) this.on("finish", this.destroy);
    this.end();
  },
});
mixIn(WriteStream.prototype, shared);
WriteStream.prototype.destroySoon = Writable.prototype.end;

module.exports = {
  createReadStream: (path, options) => new fs.ReadStream(path, options),
  createWriteStream: (path, options) => new fs.WriteStream(path, options),
  FileReadStream: ReadStream,
  FileWriteStream: WriteStream,
  ReadStream,
  WriteStream,
};
