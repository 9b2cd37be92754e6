// Moving a terminal's cursor, and erasing around it.
const { codedError } = require("internal/errors");

function send(stream, sequence, callback) {
  if (stream != null && sequence !== "") return stream.write(sequence, callback);
  if (callback) process.nextTick(callback, null);
  return true;
}

const step = (count, forward, back) =>
  count ? `\x1b[${Math.abs(count)}${count > 0 ? forward : back}` : "";

module.exports = {
  clearLine: (stream, direction, callback) =>
    send(stream, `\x1b[${direction < 0 ? 1 : direction > 0 ? 0 : 2}K`, callback),
  clearScreenDown: (stream, callback) => send(stream, "\x1b[0J", callback),
  cursorTo(stream, x, y, callback) {
    if (typeof y === "function") [y, callback] = [undefined, y];
    if (typeof x !== "number" && typeof y === "number") {
      throw codedError(
        TypeError,
        "ERR_INVALID_CURSOR_POS",
        "Cannot set cursor row without setting its column",
      );
    }
    return send(
      stream,
      typeof x !== "number"
        ? ""
        : typeof y === "number"
          ? `\x1b[${y + 1};${x + 1}H`
          : `\x1b[${x + 1}G`,
      callback,
    );
  },
  moveCursor: (stream, dx, dy, callback) =>
    send(stream, step(dx, "C", "D") + step(dy, "B", "A"), callback),
};
