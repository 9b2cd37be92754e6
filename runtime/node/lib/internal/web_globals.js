// `navigator`, and stand-ins for the globals of networking and web streams.
const { exposeInterface } = require("internal/properties");

class Navigator {
  get hardwareConcurrency() {
    return require("binding/system").parallelism();
  }
  get language() {
    return "en-US";
  }
  get languages() {
    return [this.language];
  }
  get platform() {
    return "Linux x86_64";
  }
  get userAgent() {
    return `Node.js/${parseInt(process.versions.node)}`;
  }
}
exposeInterface(Navigator);

const { ReadableStream, TransformStream, WritableStream } = require("stream/web");
module.exports = { navigator: new Navigator(), ReadableStream, TransformStream, WritableStream };
require("internal/unsupported").addPlaceholders(
  module.exports,
  "",
  "fetch Headers Request Response FormData File WebSocket",
);
