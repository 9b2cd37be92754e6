// A stream over a descriptor that the event loop waits for: a pipe, a socket or a terminal.
const files = require("binding/fs");
const watchers = require("binding/watchers");
const { Buffer } = require("buffer");
const { Duplex } = require("stream");
const { errnoError } = require("internal/errors");
const { inherit } = require("internal/properties");

const READABLE = 1;
const WRITABLE = 2;
const channel = Symbol("channel");
const scratch = Buffer.allocUnsafe(64 * 1024);

function want(socket, event, isWanted) {
  const state = socket[channel];
  const interest = isWanted ? state.interest | event : state.interest & ~event;
  if (interest !== state.interest) watchers.setInterest(state.watcher, (state.interest = interest));
}

// Gives the count of bytes, or -1 if the descriptor was not ready after all.
function transfer(socket, syscall, bytes) {
  try {
    return files[syscall](socket[channel].fd, bytes, 0, bytes.length, -1);
  } catch (error) {
    if (error.code === "EAGAIN") return -1;
    // A child that exits without reading all its input, or a terminal that has hung up.
    if (syscall === "read" && (error.code === "ECONNRESET" || error.code === "EIO")) return 0;
    return errnoError(error.errno, syscall);
  }
}

function receive(socket) {
  const count = transfer(socket, "read", scratch);
  if (count instanceof Error) return void socket.destroy(count);
  if (count < 0) return;
  socket.bytesRead += count;
  if (count === 0 || !socket.push(Buffer.from(scratch.subarray(0, count))))
    want(socket, READABLE, false);
  if (count === 0) {
    socket.push(null);
    socket.read(0);
  }
}

function send(socket, bytes, callback) {
  const count = bytes.length === 0 ? 0 : transfer(socket, "write", bytes);
  const isDone = count instanceof Error || count === bytes.length;
  socket[channel].resumeSending = isDone
    ? null
    : () => send(socket, bytes.subarray(Math.max(count, 0)), callback);
  want(socket, WRITABLE, !isDone);
  if (isDone) callback(count instanceof Error ? count : null);
}

function Socket(fd, options) {
  Duplex.call(this, options);
  const state = { fd, interest: 0, resumeSending: null };
  state.watcher = watchers.watchDescriptor(fd, (ready) => {
    if (ready & WRITABLE) state.resumeSending?.();
    if (ready & state.interest & READABLE && !this.destroyed) receive(this);
  });
  this[channel] = state;
  this.bytesRead = 0;
}

inherit(Socket, Duplex, {
  _read() {
    want(this, READABLE, true);
  },
  _stopReading() {
    want(this, READABLE, false);
    this._readableState.reading = false;
  },
  _write(chunk, encoding, callback) {
    send(this, chunk, callback);
  },
  _final(callback) {
    require("binding/spawn").endWriting(this[channel].fd);
    callback();
  },
  _destroy(error, callback) {
    const { fd, watcher } = this[channel];
    watchers.close(watcher);
    if (fd > 2) files.close(fd);
    setImmediate(callback, error);
  },
  ref() {
    watchers.setReferenced(this[channel].watcher, true);
    return this;
  },
  unref() {
    watchers.setReferenced(this[channel].watcher, false);
    return this;
  },
});

module.exports = { descriptorOf: (stream) => stream[channel]?.fd ?? stream.fd, Socket };
