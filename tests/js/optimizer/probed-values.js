// Hot code reads the header of a value without first testing that it is a cell.
const strangers = [undefined, null, true, false, 0, -1, 2 ** 31 - 1, 0.5, -0, NaN, -Infinity, 5e-324, "text", 1n];

function attempt(action) {
  try {
    return String(action());
  } catch (error) {
    return error.constructor.name;
  }
}

function meet(name, usual, makeSubject) {
  const results = strangers.map((stranger) => {
    const subject = makeSubject();
    for (let i = 0; i < 1500; i++) subject(usual[i % usual.length]);
    return attempt(() => subject(stranger));
  });
  console.log(name, results.join(" "));
}

class Box {
  constructor(size) { this.size = size; }
  twice() { return this.size * 2; }
}
class Crate extends Box {
  twice() { return this.size * 4; }
}

let made = 0;
const fresh = (body) => () => new Function("value", `${body} // ${made++}`);
meet("field", [new Box(1)], fresh("return value.size"));
meet("fields", [{ size: 1 }, { other: 2, size: 3 }], fresh("return value.size"));
meet("store", [new Box(1)], fresh("'use strict'; value.size = 5; return value.size"));
meet("method", [new Box(1)], fresh("return value.twice()"));
meet("methods", [new Box(1), new Crate(2)], fresh("return value.twice()"));
meet("element", [[1, 2]], fresh("return value[1]"));
meet("push", [[]], fresh("value.push(1); return value.pop()"));
meet("typed", [new Uint8Array(2)], fresh("return value[1]"));
meet("text", ["ab"], fresh("return value.charCodeAt(1)"));
meet("call", [Math.abs, Math.sign], fresh("return value(-2)"));

function total(boxes) {
  let sum = 0;
  for (let i = 0; i < boxes.length; i++) sum += boxes[i].size;
  return sum;
}
const boxes = Array.from({ length: 50 }, (_, i) => new Box(i));
for (let i = 0; i < 300; i++) total(boxes);
for (const stranger of strangers) {
  boxes[7] = stranger;
  console.log(attempt(() => total(boxes)));
}
delete boxes[7];
console.log("hole", attempt(() => total(boxes)));
Array.prototype[7] = new Box(1000);
console.log("inherited", total(boxes));
delete Array.prototype[7];

function readEarly(early) {
  const read = () => box.size;
  const before = early ? attempt(read) : "";
  const box = new Box(3);
  return before + read();
}
for (let i = 0; i < 2000; i++) readEarly(false);
console.log(readEarly(true));

// A listener for the signal of a fault must not get those of kiln's own code.
const keepAlive = setInterval(() => {}, 1000);
process.once("SIGSEGV", () => {
  clearInterval(keepAlive);
  meet("after the listener", [new Box(1)], fresh("return value.size"));
});
meet("with a listener", [new Box(1)], fresh("return value.size"));
process.kill(process.pid, "SIGSEGV");
