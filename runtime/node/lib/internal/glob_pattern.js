// The patterns of fs.glob and path.matchesGlob: *, **, ?, [...], {a,b} and groups such as +(a|b).

function expandBraces(pattern) {
  const match = /\{([^{}]*,[^{}]*)\}/.exec(pattern);
  if (!match) return [pattern];
  const withChoice = (choice) =>
    pattern.slice(0, match.index) + choice + pattern.slice(match.index + match[0].length);
  return [...new Set(match[1].split(",").flatMap((choice) => expandBraces(withChoice(choice))))];
}

const TOKEN = /([?*+@!])\(([^()]*)\)|\[([!^]?)(\]?[^\]]*)\]|[^]/g;

function toRegExpSource(segment) {
  return segment.replace(TOKEN, (token, operator, choices, negation, members, at) => {
    if (operator) {
      const group = `(?:${choices.split("|").map(toRegExpSource).join("|")})`;
      if (operator === "!")
        return `(?!${group}${toRegExpSource(segment.slice(at + token.length))}$).*`;
      return operator === "@" ? group : group + operator;
    }
    if (members !== undefined)
      return `[${negation ? "^" : ""}${members.replace(/[\\\]]/g, "\\$&")}]`;
    return token === "*" ? ".*" : token === "?" ? "." : token.replace(/[$()+.[\\\]^{|}]/, "\\$&");
  });
}

// A name, "**", or a regular expression. Only a dot in the pattern matches a leading dot.
function compileSegment(segment) {
  if (segment === "**" || !/[*?[(]/.test(segment)) return segment;
  return new RegExp(`^${segment[0] === "." ? "" : "(?!\\.)"}${toRegExpSource(segment)}$`, "s");
}

// The alternatives of a pattern, each a list of segments. An absolute one starts with "".
const compileGlob = (pattern) =>
  expandBraces(pattern).map((one) => one.split(/\/+/).map(compileSegment));

function matchSegments(names, segments) {
  if (segments.length === 0) return names.length === 0 || (names.length === 1 && names[0] === "");
  const [first, ...rest] = segments;
  if (names.length === 0) return false;
  if (first === "**") {
    if (rest.length === 0) return names.every((name) => name[0] !== ".");
    return (
      matchSegments(names, rest) || (names[0][0] !== "." && matchSegments(names.slice(1), segments))
    );
  }
  return (
    (typeof first === "string" ? first === names[0] : first.test(names[0])) &&
    matchSegments(names.slice(1), rest)
  );
}

const matchesGlob = (path, pattern) =>
  compileGlob(pattern).some((one) => matchSegments(path.split(/\/+/), one));

module.exports = { compileGlob, matchesGlob };
