// process.stdout and process.stderr. Writes to them are synchronous, as in Node on Linux.
const terminal = require("binding/terminal");
const { OutputStream } = require("internal/output_stream");

function open(fd) {
  const stream =
    terminal.kindOfDescriptor(fd) === "terminal"
      ? new (require("tty").WriteStream)(fd)
      : new OutputStream(fd);
  stream._isStdio = true;
  if (stream.isTTY) process.on("SIGWINCH", () => stream._refreshSize());
  return stream;
}

exports.stdout = open(1);
exports.stderr = open(2);
terminal.announceOutputStreams(exports.stdout, exports.stderr, OutputStream.prototype.write);
