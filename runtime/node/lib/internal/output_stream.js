// A Writable that writes to a descriptor at once, and so never has anything buffered.
const terminal = require("binding/terminal");
const { inherit } = require("internal/properties");
const { Writable } = require("internal/streams/writable");

const isStandard = (fd) => fd === 1 || fd === 2;

function OutputStream(fd) {
  Writable.call(this, { decodeStrings: false, autoDestroy: false });
  this.fd = fd;
}

inherit(OutputStream, Writable, {
  write(chunk, encoding, callback) {
    const isPlain = typeof chunk === "string" && encoding === undefined && callback === undefined;
    const state = this._writableState;
    if (isPlain && isStandard(this.fd) && !state.ending) terminal.write(this.fd, chunk);
    else return Writable.prototype.write.call(this, chunk, encoding, callback);
    return true;
  },
  _write(chunk, encoding, callback) {
    const data =
      typeof chunk === "string" && encoding !== "utf8" ? Buffer.from(chunk, encoding) : chunk;
    if (isStandard(this.fd)) terminal.write(this.fd, data);
    else require("fs").writeFileSync(this.fd, data);
    callback();
  },
  // The standard streams stay usable whatever happens to them.
  _destroy(error, callback) {
    callback(error);
    if (this._isStdio) this._undestroy();
  },
  // Holding writes back would let the console, which writes directly, overtake them.
  cork() {},
  destroySoon() {
    this.destroy();
  },
  ref() {
    return this;
  },
  unref() {
    return this;
  },
});

exports.OutputStream = OutputStream;
