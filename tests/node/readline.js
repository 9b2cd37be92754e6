const readline = require("node:readline");
const { PassThrough, Readable } = require("node:stream");
const { record, settled, showAsync } = require("./show");

process.env.TERM = "xterm";
async function session(options, action, ...typed) {
  const [input, output] = [new PassThrough(), new PassThrough({ encoding: "utf8" })];
  const lines = (options.promises ? readline.promises : readline).createInterface({
    input,
    output,
    ...options,
  });
  const log = record(lines, "line close SIGINT");
  action?.(lines, log);
  for (const text of typed) await settled(text === null ? input.end() : input.write(text));
  return [log, options.terminal && !options.showsOutput ? lines.line : output.read()];
}
async function keysOf(text) {
  const [input, keys] = [new PassThrough(), []];
  readline.emitKeypressEvents(input);
  input.on("keypress", (character, { name, ctrl, meta, shift }) =>
    keys.push([character, name, +ctrl, +meta, +shift].join()),
  );
  return settled(keys, input.write(text));
}

showAsync(
  () =>
    session(
      { crlfDelay: Infinity },
      null,
      "a\nb\r",
      "\nc\r\n\n",
      Buffer.of(0xc3),
      Buffer.of(0xa9),
      null,
    ),
  () => Array.fromAsync(readline.createInterface({ input: Readable.from(["one\ntw", "o\n"]) })),
  () =>
    session(
      { prompt: "$ " },
      (lines, log) => lines.question("Name? ", (name) => (log.push(name), lines.prompt())),
      "Ada\nmore\n",
    ),
  () =>
    session(
      { promises: true },
      async (lines, log) => log.push(await lines.question("? ")),
      "yes\n",
    ),
  () => session({}, (lines) => (lines.close(), lines.question("?", () => {}))),
  () =>
    session(
      { terminal: true, showsOutput: true },
      (lines) => lines.prompt(),
      "a",
      "c",
      "\x1b[D",
      "b",
      "\r",
    ),
  () => session({ terminal: true }, null, "one two\x17x\r", "z\x01y\r", "\x1b[A\x1b[A", "\x7f\x03"),
  () =>
    session({ terminal: true, completer: (text) => [["hello", "help"], text] }, null, "h", "\t"),
  () => keysOf("aZ\r\x03\x1b[A\x1b[1;5C\x1b[3~\x1bb é\x1b[Z\x1bOP"),
  () =>
    ((out) => (
      readline.cursorTo(out, 1, 2),
      readline.cursorTo(out, 0),
      readline.moveCursor(out, -1, 2),
      readline.clearLine(out, 0),
      readline.clearScreenDown(out),
      out.read()
    ))(new PassThrough({ encoding: "utf8" })),
);
