// The methods of readline's Interface that edit a line on a terminal.
const { displayWidth } = require("binding/values");
const { clearScreenDown, cursorTo, moveCursor } = require("internal/readline/cursor");
const { stripVTControlCharacters } = require("internal/util/styles");

// Where the cursor is after `text` has been written from the left margin.
function positionAfter(text, columns) {
  const widths = stripVTControlCharacters(text).split("\n").map(displayWidth);
  const last = widths.pop();
  const rows = widths.reduce(
    (sum, width) => sum + (Math.ceil(width / columns) || 1),
    Math.floor(last / columns),
  );
  return { cols: last % columns, rows };
}

// Each gives the place in the line that a movement leads to.
const lengthOf = (pattern, text) => pattern.exec(text)?.[0].length ?? 0;
const places = {
  start: () => 0,
  end: ({ line }) => line.length,
  left: ({ line, cursor }) => cursor - lengthOf(/.$/su, line.slice(0, cursor)),
  right: ({ line, cursor }) => cursor + lengthOf(/^./su, line.slice(cursor)),
  wordLeft: ({ line, cursor }) => cursor - lengthOf(/(?:\w+|[^\w\s]+)?\s*$/, line.slice(0, cursor)),
  wordRight: ({ line, cursor }) => cursor + lengthOf(/^(?:\w+|[^\w\s]+)?\s*/, line.slice(cursor)),
};

const moveTo = (place) => (editor) => editor._moveCursor(place(editor) - editor.cursor);

const deleteTo = (place) => (editor) => {
  const [start, end] = [editor.cursor, place(editor)].sort((a, b) => a - b);
  if (start < end) replaceLine(editor, editor.line.slice(0, start) + editor.line.slice(end), start);
};

function replaceLine(editor, line, cursor = line.length) {
  Object.assign(editor, { line, cursor })._refreshLine();
}

const recall = (direction) => (editor) => {
  const index = editor.historyIndex + direction;
  if (index >= -1 && index < editor.history.length)
    replaceLine(editor, editor.history[(editor.historyIndex = index)] ?? "");
};

function submit(editor) {
  const { line, history } = editor;
  if (line.trim() !== "" && editor.historySize > 0 && history[0] !== line) {
    if (editor.removeHistoryDuplicates && history.includes(line))
      history.splice(history.indexOf(line), 1);
    history.length = Math.min(history.unshift(line), editor.historySize);
    editor.emit("history", history);
  }
  editor.historyIndex = -1;
  editor.clearLine();
  editor._onLine(line);
}

function complete(editor, showsChoices) {
  editor.completer(editor.line.slice(0, editor.cursor), (error, [choices, typed] = [[]]) => {
    if (choices.length === 0) return;
    let shared = choices[0];
    while (!choices.every((choice) => choice.startsWith(shared))) shared = shared.slice(0, -1);
    if (shared.length > typed.length) return void editor._insertString(shared.slice(typed.length));
    if (!showsChoices) return;
    editor._writeToOutput(`\r\n${choices.join("  ")}\r\n\r\n`);
    editor._refreshLine();
  });
}

const signalOr = (name, fallback) => (editor) =>
  editor.listenerCount(name) > 0 ? editor.emit(name) : fallback(editor);

function suspend(editor) {
  process.once("SIGCONT", () => {
    editor.input.setRawMode?.(true);
    editor.emit("SIGCONT");
    editor._refreshLine();
  });
  editor.input.setRawMode?.(false);
  process.kill(process.pid, "SIGTSTP");
}

// From the keys, with C- for Control and M- for Alt, to what they do.
const COMMANDS = new Map(
  [
    ["left C-b", moveTo(places.left)],
    ["right C-f", moveTo(places.right)],
    ["home C-a", moveTo(places.start)],
    ["end C-e", moveTo(places.end)],
    ["C-left M-b", moveTo(places.wordLeft)],
    ["C-right M-f", moveTo(places.wordRight)],
    ["backspace C-h", deleteTo(places.left)],
    ["delete", deleteTo(places.right)],
    ["C-w C-backspace M-backspace", deleteTo(places.wordLeft)],
    ["M-d M-delete C-delete", deleteTo(places.wordRight)],
    ["C-u", deleteTo(places.start)],
    ["C-k", deleteTo(places.end)],
    ["up C-p", recall(1)],
    ["down C-n", recall(-1)],
    ["return enter", submit],
    ["C-c", signalOr("SIGINT", (editor) => editor.close())],
    ["C-z", signalOr("SIGTSTP", suspend)],
    ["C-d", (editor) => (editor.line === "" ? editor.close() : deleteTo(places.right)(editor))],
    ["C-l", (editor) => cursorTo(editor.output, 0, 0) && editor._refreshLine()],
  ].flatMap(([keys, command]) => keys.split(" ").map((key) => [key, command])),
);

module.exports = {
  _ttyWrite(text, key) {
    const previous = this._previousKey?.name;
    this._previousKey = key;
    const command = COMMANDS.get(`${key?.ctrl ? "C-" : key?.meta ? "M-" : ""}${key?.name}`);
    if (key?.name === "enter" && previous === "return") return;
    if (command) return void command(this);
    if (key?.name === "tab" && this.completer) return void complete(this, previous === "tab");
    if (key?.ctrl || key?.meta || typeof text !== "string") return;
    text.split(/\r\n|\n|\r/).forEach((piece, i) => {
      if (i > 0) submit(this);
      if (piece) this._insertString(piece);
    });
  },
  _insertString(text) {
    const isAtEnd = this.cursor === this.line.length;
    const { rows } = this.getCursorPos();
    this.line = this.line.slice(0, this.cursor) + text + this.line.slice(this.cursor);
    this.cursor += text.length;
    if (isAtEnd && this.getCursorPos().rows === rows) this._writeToOutput(text);
    else this._refreshLine();
  },
  _refreshLine() {
    const whole = this._prompt + this.line;
    const end = positionAfter(whole, this.columns);
    const cursor = this.getCursorPos();
    moveCursor(this.output, 0, -(this.prevRows ?? 0));
    cursorTo(this.output, 0);
    clearScreenDown(this.output);
    this._writeToOutput(whole);
    // A terminal does not wrap until there is something to put on the next row.
    if (end.cols === 0) this._writeToOutput(" ");
    cursorTo(this.output, cursor.cols);
    moveCursor(this.output, 0, cursor.rows - end.rows);
    this.prevRows = cursor.rows;
  },
  _moveCursor(distance) {
    const before = this.getCursorPos();
    this.cursor = Math.min(Math.max(this.cursor + distance, 0), this.line.length);
    const after = this.getCursorPos();
    if (before.rows === after.rows) moveCursor(this.output, after.cols - before.cols, 0);
    else this._refreshLine();
  },
  getCursorPos() {
    return positionAfter(this._prompt + this.line.slice(0, this.cursor), this.columns);
  },
  _getCursorPos() {
    return this.getCursorPos();
  },
  clearLine() {
    this._moveCursor(Infinity);
    this._writeToOutput("\r\n");
    Object.assign(this, { line: "", cursor: 0, prevRows: 0 });
  },
};
