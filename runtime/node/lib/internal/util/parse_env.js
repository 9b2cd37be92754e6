// util.parseEnv: the variables of a .env file.
const { checkString } = require("internal/errors");

const ASSIGNMENT =
  /^[ \t]*(?:export[ \t]+)?([^#=\s][^=\n]*?)[ \t]*=[ \t]*(?:(["'`])([^]*?)\2|([^#\n]*))/gm;

exports.parseEnv = function (content) {
  const entries = Array.from(
    checkString(content, "content").replaceAll("\r", "").matchAll(ASSIGNMENT),
    (match) => {
      const [, name, quote, quoted, bare] = match;
      return [name, quote === '"' ? quoted.replaceAll("\\n", "\n") : (quoted ?? bare.trim())];
    },
  );
  return Object.assign(
    Object.create(null),
    Object.fromEntries(entries.sort(([a], [b]) => (a > b) - (a < b))),
  );
};
