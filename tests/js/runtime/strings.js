// Appending in place must never show through another string that shares the buffer.
let text = "";
const snapshots = [];
for (let i = 0; i < 3000; i++) {
  text += String.fromCharCode(97 + (i % 26));
  if (i % 500 === 499) snapshots.push(text, text + "!", text + "?");
  if (i === 2000) text += "\u03a9";
}
console.log(snapshots.map((s) => s.length + s.slice(-3)).join(" "));

let read = "";
let sum = 0;
for (let i = 0; i < 20000; i++) {
  read += i % 10;
  sum += read.charCodeAt(i >> 1);
}
console.log(read.length, sum);

let both = "core";
for (let i = 0; i < 20000; i++) both = i % 2 ? both + ">" : "<" + both;
console.log(both.indexOf("core"), both.length);

const tail = text.slice(-40);
console.log(tail + "1", tail + "2", text.endsWith(tail));

const wide = ("\u03a9" + "a narrow name that is long enough to be a view").slice(1);
console.log({ "a narrow name that is long enough to be a view": "found" }[wide]);
console.log(Number(" 0b101\u2028"), Number("0x" + "f".repeat(20)), Number("1e"), Number("-0x1"));
console.log(1e-6, 9.999999e-7, 0.1 + 0.2, -1234.5678, 2 ** 52 - 0.5, 2 ** 53 + 2, 1e21, String(2047), String(2048));
