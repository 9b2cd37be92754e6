// tty: terminals as streams.
const terminal = require("binding/terminal");
const { defineComputed, inherit } = require("internal/properties");

exports.isatty = (fd) =>
  Number.isInteger(fd) && fd >= 0 && terminal.kindOfDescriptor(fd) === "terminal";

// Most programs want only isatty, and should not pay for loading the streams.
defineComputed(exports, "ReadStream", () => {
  const { Socket } = require("internal/pipe");

  function ReadStream(fd, options) {
    if (!(this instanceof ReadStream)) return new ReadStream(fd, options);
    Socket.call(this, fd, { readableHighWaterMark: 0, writable: false, ...options });
    Object.assign(this, { fd, isRaw: false, isTTY: true });
  }
  inherit(ReadStream, Socket, {
    setRawMode(isRaw) {
      terminal.setRawMode(this.fd, isRaw);
      this.isRaw = Boolean(isRaw);
      return this;
    },
  });
  return ReadStream;
});

defineComputed(exports, "WriteStream", () => {
  const { getColorDepth } = require("internal/color_depth");
  const { OutputStream } = require("internal/output_stream");

  function WriteStream(fd) {
    if (!(this instanceof WriteStream)) return new WriteStream(fd);
    OutputStream.call(this, fd);
    [this.columns, this.rows] = terminal.windowSize(fd);
  }
  inherit(WriteStream, OutputStream, {
    isTTY: true,
    getColorDepth,
    hasColors(count, env) {
      if (typeof count !== "number") [count, env] = [16, count];
      return count <= 2 ** getColorDepth(env);
    },
    getWindowSize() {
      return [this.columns, this.rows];
    },
    _refreshSize() {
      const [columns, rows] = terminal.windowSize(this.fd);
      if (columns !== this.columns || rows !== this.rows)
        Object.assign(this, { columns, rows }).emit("resize");
    },
  });
  for (const name of ["cursorTo", "moveCursor", "clearLine", "clearScreenDown"]) {
    WriteStream.prototype[name] = function (...args) {
      return require("internal/readline/cursor")[name](this, ...args);
    };
  }
  return WriteStream;
});
