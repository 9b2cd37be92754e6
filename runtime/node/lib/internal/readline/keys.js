// readline.emitKeypressEvents: what a terminal sends, as keys.
const { StringDecoder } = require("string_decoder");

// A control sequence or a function key, or else one character; either after an escape for Alt.
// eslint-disable-next-line no-control-regex
const KEY = /(\x1b)?\x1b([[O])(\[?)(\d*)(?:;(\d+))?([~^$A-Za-z])|(\x1b)?([^])/gu;
// eslint-disable-next-line no-control-regex
const UNFINISHED = /\x1b(?:[[O]\[?[\d;]*)?$/;

const BY_LETTER = {
  A: "up",
  B: "down",
  C: "right",
  D: "left",
  E: "clear",
  F: "end",
  H: "home",
  P: "f1",
  Q: "f2",
  R: "f3",
  S: "f4",
  Z: "tab",
};
const BY_NUMBER = {
  1: "home",
  2: "insert",
  3: "delete",
  4: "end",
  5: "pageup",
  6: "pagedown",
  7: "home",
  8: "end",
  200: "paste-start",
  201: "paste-end",
};
[11, 12, 13, 14, 15, 17, 18, 19, 20, 21, 23, 24].forEach(
  (number, i) => (BY_NUMBER[number] = `f${i + 1}`),
);
const BY_CHARACTER = {
  "\r": "return",
  "\n": "enter",
  "\t": "tab",
  "\b": "backspace",
  "\x7f": "backspace",
  "\x1b": "escape",
  " ": "space",
};

function describeKey([
  sequence,
  extraEscape,
  introducer,
  bracket,
  number,
  modifier,
  final,
  escape,
  character,
]) {
  const key = {
    sequence,
    name: undefined,
    ctrl: false,
    meta: Boolean(escape || extraEscape),
    shift: false,
  };
  if (introducer) {
    const isNumbered = "~^$".includes(final);
    const bits = Number(modifier ?? ((!isNumbered && number) || 1)) - 1;
    key.name = (isNumbered ? BY_NUMBER[number] : BY_LETTER[final.toUpperCase()]) ?? "undefined";
    key.ctrl = Boolean(bits & 4) || final === "^";
    key.meta ||= Boolean(bits & 10);
    key.shift = Boolean(bits & 1) || final === "$" || final === "Z";
    key.code = introducer + bracket + (isNumbered ? number : "") + final;
  } else if (character in BY_CHARACTER) {
    key.name = BY_CHARACTER[character];
    key.meta ||= character === "\x1b";
  } else if (character <= "\x1a") {
    key.name = String.fromCharCode(character.charCodeAt(0) + 0x60);
    key.ctrl = true;
  } else if (/[\da-z]/i.test(character)) {
    key.name = character.toLowerCase();
    key.shift = character !== key.name;
  }
  return key;
}

const decodedStreams = new WeakSet();

exports.emitKeypressEvents = function (stream, { escapeCodeTimeout = 500 } = {}) {
  if (decodedStreams.has(stream)) return;
  decodedStreams.add(stream);
  const decoder = new StringDecoder("utf8");
  let held = "";
  let timer;

  function emitKeys(text) {
    for (const match of text.matchAll(KEY))
      stream.emit("keypress", match[0][0] === "\x1b" ? undefined : match[0], describeKey(match));
  }
  function onData(chunk) {
    if (stream.listenerCount("keypress") === 0)
      return void stream.off("data", onData).on("newListener", onNewListener);
    clearTimeout(timer);
    const text = held + decoder.write(chunk);
    // Only time tells the Escape key from the start of a sequence.
    held = UNFINISHED.exec(text)?.[0] ?? "";
    if (held) timer = setTimeout(() => emitKeys([held, (held = "")][0]), escapeCodeTimeout);
    return emitKeys(text.slice(0, text.length - held.length));
  }
  function onNewListener(name) {
    if (name === "keypress") stream.off("newListener", onNewListener).on("data", onData);
  }
  if (stream.listenerCount("keypress") > 0) stream.on("data", onData);
  else stream.on("newListener", onNewListener);
};
