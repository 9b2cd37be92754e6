// The same text is compiled once, but each evaluation has its own variables and templates.
function makeCounter(start) {
  return eval("let n = start; () => ++n");
}
const [a, b] = [makeCounter(0), makeCounter(10)];
console.log(a(), b(), a(), b());

const tag = (strings) => strings;
console.log(eval("tag`x`") === eval("tag`x`"));

let outer = 1;
eval("eval('outer += 1')");
console.log(outer, (0, eval)("typeof outer"));

const add = new Function("x", "y = 2", "return x + y");
console.log(add(1), add === new Function("x", "y = 2", "return x + y"), String(add));
console.log(eval("'\ud800'").charCodeAt(0).toString(16));
