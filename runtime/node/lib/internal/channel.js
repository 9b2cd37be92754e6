// The messages between a parent and a child that it has forked: a line of JSON each, as in Node.
const { codedError, missingArguments, unsupported } = require("internal/errors");

// Gives `owner`, which is a ChildProcess or `process`, its members and events for messages.
exports.attachChannel = function (owner, socket) {
  // Messages wait for a listener, which a module may add only after it has awaited something.
  const undelivered = [];
  let partial = "";

  function deliver() {
    while (undelivered.length > 0 && owner.listenerCount("message") > 0)
      owner.emit("message", undelivered.shift(), undefined);
  }
  socket.setEncoding("utf8").on("data", (text) => {
    const lines = text.split("\n");
    lines[0] = partial + lines[0];
    partial = lines.pop();
    for (const line of lines) undelivered.push(JSON.parse(line));
    deliver();
  });
  owner.on("newListener", (name) => name === "message" && process.nextTick(deliver));
  // A failed write is reported to its sender.
  socket.on("error", () => {});
  socket.on("close", () => {
    Object.assign(owner, { connected: false, channel: null }).emit("disconnect");
  });

  function send(message, ...rest) {
    if (message === undefined) throw missingArguments("message");
    if (rest[0] && typeof rest[0] !== "function")
      throw unsupported("sending a handle to another process");
    const callback =
      rest.find((arg) => typeof arg === "function") ??
      ((error) => error && owner.emit("error", error));
    if (owner.connected)
      return socket.write(`${JSON.stringify(message)}\n`, (error) => callback(error ?? null));
    process.nextTick(callback, codedError(Error, "ERR_IPC_CHANNEL_CLOSED", "Channel closed"));
    return false;
  }
  function disconnect() {
    if (!owner.connected)
      return void owner.emit(
        "error",
        codedError(Error, "ERR_IPC_DISCONNECTED", "IPC channel is already disconnected"),
      );
    owner.connected = false;
    return void socket.end(() => socket.destroy());
  }
  const channel = { ref: () => void socket.ref(), unref: () => void socket.unref() };
  return Object.assign(owner, { channel, connected: true, disconnect, send });
};
