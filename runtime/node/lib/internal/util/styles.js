// Adding and removing the escape sequences that style text on a terminal.
const { checkString, invalidValue } = require("internal/errors");
const { defineHidden } = require("internal/properties");

// Each style has a code that turns it on, and one that turns it off.
const colors = {
  __proto__: null,
  reset: [0, 0],
  bold: [1, 22],
  dim: [2, 22],
  italic: [3, 23],
  underline: [4, 24],
  blink: [5, 25],
  inverse: [7, 27],
  hidden: [8, 28],
  strikethrough: [9, 29],
  doubleunderline: [21, 24],
  framed: [51, 54],
  overlined: [53, 55],
};
["Black", "Red", "Green", "Yellow", "Blue", "Magenta", "Cyan", "White"].forEach((name, i) => {
  const lower = name.toLowerCase();
  colors[lower] = [30 + i, 39];
  colors[`bg${name}`] = [40 + i, 49];
  colors[i === 0 ? "gray" : `${lower}Bright`] = [90 + i, 39];
  colors[i === 0 ? "bgGray" : `bg${name}Bright`] = [100 + i, 49];
});
const ALIASES = {
  gray: "grey blackBright",
  bgGray: "bgGrey bgBlackBright",
  dim: "faint",
  strikethrough: "crossedout strikeThrough crossedOut",
  hidden: "conceal",
  inverse: "swapColors swapcolors",
  doubleunderline: "doubleUnderline",
};
for (const name in ALIASES) {
  for (const alias of ALIASES[name].split(" ")) defineHidden(colors, alias, colors[name]);
}

function codesOf(format) {
  const hex = /^#([\da-f]{3}|[\da-f]{6})$/i.exec(format)?.[1];
  if (hex) {
    const channels = (hex.length === 3 ? hex.replace(/./g, "$&$&") : hex).match(/../g);
    return [`38;2;${channels.map((pair) => parseInt(pair, 16)).join(";")}`, 39];
  }
  if (colors[format]) return colors[format];
  const names = Object.getOwnPropertyNames(colors).map((name) => `'${name}'`);
  throw invalidValue("format", format, `must be one of: ${names.join(", ")}`);
}

function styleText(format, text, { validateStream = true, stream = undefined } = {}) {
  checkString(text, "text");
  const styles = [format]
    .flat()
    .filter((name) => name !== "none")
    .map(codesOf);
  if (validateStream && !require("internal/color_depth").wantsColors(stream ?? process.stdout))
    return text;
  return styles.reduceRight((inner, [on, off]) => {
    // Where an inner style ends, this one has to start again. Bold and dim end together.
    const end = `\x1b[${off}m`;
    const restart = `${off === 22 ? end : ""}\x1b[${on}m`;
    const body = inner.replaceAll(end, (_, at) => (at + end.length < inner.length ? restart : end));
    return `\x1b[${on}m${body}${end}`;
  }, text);
}

// ECMA-48: a command string up to its terminator, a control sequence, or a short escape sequence.
const ESCAPE =
  // eslint-disable-next-line no-control-regex
  /\x1b\].*?(?:\x07|\x1b\\|\x9c)|(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b[(#)]?[0-9A-PR-TZcf-nq-uy=><~]/gs;

const stripVTControlCharacters = (text) => checkString(text, "str").replace(ESCAPE, "");

module.exports = { colors, stripVTControlCharacters, styleText };
