// The message of a failed assert.ok, which quotes the call from the source.
const { callsBelow } = require("binding/values");

// Undefined if the call cannot be found.
exports.describeFalsyCall = function (callee) {
  const [call] = callsBelow(callee, 1);
  if (!call) return undefined;
  const sourceLine = /[\w$.]*$/.exec(call.sourceBefore)[0] + call.sourceAfter.split(/[\r\n]/)[0];
  let end = sourceLine.length;
  let depth = 0;
  for (const { 0: token, index } of sourceLine.matchAll(/(["'`])(?:\\.|(?!\1).)*\1|[()]/g)) {
    if (token === "(") depth++;
    if (token !== ")" || --depth > 0) continue;
    end = index + 1;
    break;
  }
  return `The expression evaluated to a falsy value:\n\n  ${sourceLine.slice(0, end)}\n`;
};
