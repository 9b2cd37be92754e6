// Private members, computed names and the order of class evaluation.
function attempt(action) {
  try {
    return action();
  } catch (error) {
    return error.name;
  }
}
const make = () =>
  class {
    #value = 1;
    #double() {
      return this.#value * 2;
    }
    get #view() {
      return this.#double();
    }
    set #view(value) {
      this.#value = value;
    }
    static read(object) {
      object.#view += 1;
      return object?.#view;
    }
    static has(object) {
      return #double in object;
    }
  };
const [First, Second] = [make(), make()];
console.log(First.read(new First()), attempt(() => First.read(new Second())));
console.log(First.has(new First()), First.has(new Second()));

const order = [];
const note = (name) => (order.push(name), name);
class Ordered extends (note("heritage"), Object) {
  [note("field key")] = note("field value");
  static [note("static key")] = note("static value");
  static {
    note("block " + this.name);
  }
  [note("method key")]() {}
}
new Ordered();
console.log(order.join(", "));

const symbol = Symbol("tag");
const named = { [symbol]: () => {}, get [1 + 1]() {}, ["c"]: class {}, 0x10n: function () {} };
const getter = Object.getOwnPropertyDescriptor(named, 2).get;
console.log(named[symbol].name, getter.name, named.c.name, named[16].name);

const child = {
  __proto__: { greet: () => "parent" },
  greet() {
    return { [super.greet()]: () => super.greet() };
  },
};
console.log(child.greet().parent());

class Twice extends Object {
  constructor(count) {
    while (count-- > 0) super();
  }
}
console.log([0, 1, 2].map((count) => attempt(() => typeof new Twice(count))).join());
