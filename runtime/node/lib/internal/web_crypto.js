// The global `crypto`: randomness and digests.
const { createHash, randomFillSync, randomUUID } = require("crypto");
const { exposeInterface } = require("internal/properties");
const { addPlaceholders } = require("internal/unsupported");

class SubtleCrypto {
  async digest(algorithm, data) {
    const name = `${algorithm?.name ?? algorithm}`;
    if (!/^SHA-(1|256|384|512)$/i.test(name))
      throw new DOMException("Unrecognized algorithm name", "NotSupportedError");
    return new Uint8Array(
      createHash(name)
        .update(data instanceof ArrayBuffer ? new Uint8Array(data) : data)
        .digest(),
    ).buffer;
  }
}
const MISSING =
  "encrypt decrypt sign verify generateKey deriveKey deriveBits importKey exportKey wrapKey unwrapKey";
addPlaceholders(SubtleCrypto.prototype, "crypto.subtle", MISSING);
const subtle = new SubtleCrypto();

class Crypto {
  get subtle() {
    return subtle;
  }
  randomUUID() {
    return randomUUID();
  }

  getRandomValues(array) {
    if (!ArrayBuffer.isView(array) || !/int/i.test(array[Symbol.toStringTag])) {
      throw new DOMException(
        "The data argument must be an integer-type TypedArray",
        "TypeMismatchError",
      );
    }
    if (array.byteLength > 65536)
      throw new DOMException("The requested length exceeds 65,536 bytes", "QuotaExceededError");
    return randomFillSync(array);
  }
}
exposeInterface(Crypto);
exposeInterface(SubtleCrypto);
const crypto = new Crypto();

module.exports = { crypto, subtle, webcrypto: crypto };
