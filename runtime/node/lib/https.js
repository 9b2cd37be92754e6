// https: only an Agent, as in http.
const http = require("http");
const { inherit } = require("internal/properties");

function Agent(options) {
  if (!(this instanceof Agent)) return new Agent(options);
  http.Agent.call(this, options);
}
inherit(Agent, http.Agent);

module.exports = { Agent, globalAgent: new Agent() };
