// stream/consumers: all that a stream gives, as one value.
const { Blob } = require("internal/blob");

const blob = async (stream) => new Blob(await Array.fromAsync(stream));

module.exports = {
  arrayBuffer: async (stream) => (await blob(stream)).arrayBuffer(),
  blob,
  buffer: async (stream) => Buffer.from(await (await blob(stream)).arrayBuffer()),
  bytes: async (stream) => (await blob(stream)).bytes(),
  text: async (stream) => (await blob(stream)).text(),
  json: async (stream) => JSON.parse(await (await blob(stream)).text()),
};
