// An inlined call's `arguments` exists only if something can tell.
function Base() { this.initialize.apply(this, arguments); }
Base.prototype.initialize = function (a, b) { this.sum = a + b; this.count = arguments.length; };
function second() { return arguments.length > 1 ? arguments[1] : arguments[0]; }
function leak() { return arguments; }
function rest(first, ...others) { return first + others.length; }
function run(last) {
  let text = "";
  for (let i = 0; i < 4; i++) {
    const made = new Base(i, i === 3 ? last : 2);
    text += `${made.sum} ${made.count} ${second(i)} ${second(i, last)} ${leak(i, 1).length} ${rest(i, 1, 2)} ${rest(i)};`;
  }
  return text;
}
console.log(run(1));
console.log(run(JSON.parse('"x"')));
