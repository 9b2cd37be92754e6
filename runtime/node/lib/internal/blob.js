// Blob: bytes in memory, with a media type.
const { Buffer } = require("buffer");
const { unsupported } = require("internal/errors");
const { exposeInterface, inspectAs } = require("internal/properties");

class Blob {
  #bytes;
  #type;

  constructor(parts = [], options = {}) {
    const bytesOf = (part) => {
      if (part instanceof Blob) return part.#bytes;
      if (ArrayBuffer.isView(part))
        return Buffer.from(part.buffer, part.byteOffset, part.byteLength);
      return Buffer.from(part instanceof ArrayBuffer ? part : `${part}`);
    };
    this.#bytes = Buffer.concat(Array.from(parts, bytesOf));
    const type = `${options?.type ?? ""}`;
    this.#type = /[^ -~]/.test(type) ? "" : type.toLowerCase();
  }

  get size() {
    return this.#bytes.length;
  }
  get type() {
    return this.#type;
  }
  slice(start, end, type) {
    return new Blob([this.#bytes.subarray(start, end)], { type });
  }
  async text() {
    return new TextDecoder().decode(this.#bytes);
  }
  async bytes() {
    return new Uint8Array(this.#bytes);
  }
  async arrayBuffer() {
    return new Uint8Array(this.#bytes).buffer;
  }
  stream() {
    throw unsupported("Blob.prototype.stream");
  }
}
exposeInterface(Blob);
inspectAs(Blob, ({ size, type }) => ({ size, type }));

exports.Blob = Blob;
