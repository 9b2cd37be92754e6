// Direct eval, with, sloppy arguments and functions in blocks.
let shared = 1;
eval("shared++; var leaked = 'top'");
console.log(shared, leaked);

function addsVariables(parameter) {
  const read = () => typeof added;
  const before = read();
  eval("var added = 1; function made() { return parameter; } parameter = 'changed'");
  return [before, read(), made(), arguments[0], delete added, read()].join();
}
console.log(addsVariables("given"));

class Base {
  name() {
    return "base";
  }
}
class Derived extends Base {
  #secret = 42;
  constructor() {
    eval("(() => eval('super()'))()");
    console.log(eval("[this.#secret, super.name(), new.target.name].join()"));
  }
}
new Derived();

function withObject(object) {
  let local = "local";
  with (object) {
    local = "assigned";
    return [local, self() === object, (() => typeof hidden)()].join();
  }
}
const self = function () {
  return this;
};
console.log(withObject({ self, hidden: 1, [Symbol.unscopables]: { hidden: true } }));
console.log(withObject({ local: 0 }));

function aliases(a, b) {
  arguments[0] = "element";
  b = "parameter";
  return [a, arguments[1], arguments.length].join();
}
console.log(aliases(1, 2), aliases(1));

function blocks() {
  const seen = [typeof inBlock];
  {
    function inBlock() {}
  }
  return [...seen, typeof inBlock].join();
}
console.log(blocks());

console.log(eval("1; if (false) 2;"), eval("3; try { 4 } finally { 5 }"), eval("6; var x = 7"));
try {
  eval("var shared");
} catch (error) {
  console.log(error.name, error.message);
}

const rounds = [];
for (let i = 0, first = () => i; i < 2; i++) rounds.push(() => `${first()}${i}`);
console.log(rounds.map((round) => round()).join());
