// process.stdin, which is a terminal, a pipe or a file.
const { kindOfDescriptor } = require("binding/terminal");

function open() {
  switch (kindOfDescriptor(0)) {
    case "terminal":
      return new (require("tty").ReadStream)(0);
    case "pipe":
      return new (require("internal/pipe").Socket)(0, { writable: false });
    case "file":
      return require("fs").createReadStream(null, { fd: 0, autoClose: false });
    default:
      return require("stream").Readable.from([], { objectMode: false });
  }
}

const stdin = open();
stdin.fd = 0;
// A paused standard input must not keep the program running.
stdin.on("pause", () => process.nextTick(() => stdin.readableFlowing || stdin._stopReading?.()));

module.exports = { stdin, openStdin: () => stdin.resume() };
