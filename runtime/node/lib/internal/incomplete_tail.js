// How many bytes at the end of a piece of encoded text have to wait for the next piece.

const utf8Length = (lead) =>
  lead >= 0xf8 ? 1 : lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : lead >= 0xc0 ? 2 : 1;

module.exports = function (bytes, encoding) {
  const { length } = bytes;
  switch (encoding.replace("-", "")) {
    case "utf8":
      for (let count = 1; count <= Math.min(3, length); count++) {
        const byte = bytes[length - count];
        if ((byte & 0xc0) !== 0x80) return utf8Length(byte) > count ? count : 0;
      }
      return 0;
    case "utf16le":
    case "utf16be": {
      const odd = length % 2;
      const highByte = bytes[length - odd - (encoding.endsWith("le") ? 1 : 2)];
      return odd + ((highByte & 0xfc) === 0xd8 ? 2 : 0);
    }
    case "base64":
    case "base64url":
      return length % 3;
    default:
      return 0;
  }
};
