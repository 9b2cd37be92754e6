// readline/promises: questions that give promises, and cursor movements that are sent together.
const readline = require("readline");
const { customPromisify } = require("internal/properties");

class Interface extends readline.Interface {}
Interface.prototype.question = readline.Interface.prototype.question[customPromisify];

class Readline {
  #stream;
  #commitsAtOnce;
  #unsent = "";

  constructor(stream, options = undefined) {
    this.#stream = stream;
    this.#commitsAtOnce = Boolean(options?.autoCommit);
  }

  #add(command, ...args) {
    command({ write: (sequence) => (this.#unsent += sequence) }, ...args);
    if (this.#commitsAtOnce) process.nextTick(() => this.commit());
    return this;
  }

  cursorTo(x, y) {
    return this.#add(readline.cursorTo, x, y);
  }
  moveCursor(dx, dy) {
    return this.#add(readline.moveCursor, dx, dy);
  }
  clearLine(direction) {
    return this.#add(readline.clearLine, direction);
  }
  clearScreenDown() {
    return this.#add(readline.clearScreenDown);
  }

  commit() {
    const sent = new Promise((resolve) => this.#stream.write(this.#unsent, resolve));
    this.rollback();
    return sent;
  }

  rollback() {
    this.#unsent = "";
    return this;
  }
}

module.exports = { Interface, Readline, createInterface: (...args) => new Interface(...args) };
