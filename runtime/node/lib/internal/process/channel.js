// The channel of a process that was forked, to its parent.
const { attachChannel } = require("internal/channel");
const { Socket } = require("internal/pipe");

const socket = new Socket(require("binding/system").channelDescriptor(), {
  allowHalfOpen: false,
}).unref();
module.exports = attachChannel(process, socket);

// It keeps the process running only while something listens. internal/process/events does the `ref`.
const isAboutChannel = (name) => name === "message" || name === "disconnect";
process.on("removeListener", (name) => {
  if (
    isAboutChannel(name) &&
    process.listenerCount("message") + process.listenerCount("disconnect") === 0
  )
    socket.unref();
});
