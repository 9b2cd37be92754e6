// The ways in which programs build objects: options, mixins, spreads, modules and subclasses.
const steps = Number(process.argv[2] ?? 200);

const Geometry = (function () {
  function Vector(x, y) {
    if (!(this instanceof Vector)) return new Vector(x, y);
    this.x = x || 0;
    this.y = y || 0;
  }
  Vector.ZERO = new Vector();
  Vector.prototype = {
    plus(other) {
      return Vector(this.x + other.x, this.y + other.y);
    },
    get length() {
      return Math.hypot(this.x, this.y);
    },
  };
  return { Vector };
})();

const Phase = Object.freeze({ IDLE: 0, MOVING: 1, DONE: 2 });

class Emitter {
  handlers = {};
  on(name, handler) {
    (this.handlers[name] ??= []).push(handler);
    return this;
  }
  emit(name, ...details) {
    this.handlers[name]?.forEach((handler) => handler(...details));
  }
}

const Aging = (Base) =>
  class extends Base {
    age = 0;
    tick() {
      this.age++;
    }
  };

class Body extends Aging(Emitter) {
  static count = 0;
  constructor({ speed = 1, mass = 1.5, label } = {}) {
    super();
    this.id = Body.count++;
    this.position = Geometry.Vector(0, 0);
    this.velocity = new Geometry.Vector(speed, -speed / mass);
    this.phase = Phase.IDLE;
    if (label) this.label = label;
    this.tick = this.tick.bind(this);
  }
  set distance(value) {
    this.phase = value > 50 ? Phase.DONE : Phase.MOVING;
  }
  tick() {
    super.tick();
    this.position = this.position.plus(this.velocity);
    this.distance = this.position.length;
    if (this.phase === Phase.DONE) this.emit("done", this.id, this.label ?? "none");
  }
}

class LimitError extends Error {
  constructor(limit) {
    super(`over ${limit}`);
    this.limit = limit;
  }
}

class Counter extends Map {
  bump(key) {
    return this.set(key, (this.get(key) ?? 0) + 1);
  }
}

function reduce(state, action) {
  switch (action.type) {
    case "add":
      return { ...state, total: state.total + action.amount };
    case "rename":
      return Object.assign({}, state, { name: action.name });
    default:
      return state;
  }
}

function Animal(legs) {
  this.legs = legs;
}
Animal.prototype.pace = function () {
  return this.legs * 2;
};
function Bird() {
  Animal.call(this, 2);
  this.wings = 2;
}
Bird.prototype = Object.create(Animal.prototype);
Bird.prototype.constructor = Bird;
Bird.prototype.pace = function () {
  return Animal.prototype.pace.call(this) + this.wings;
};

function sum() {
  let total = 0;
  for (let i = 0; i < arguments.length; i++) total += arguments[i];
  return total;
}

const counter = new Counter();
const bodies = [new Body(), new Body({ speed: 2, label: "fast" }), new Body({ mass: 0.5 })];
for (const body of bodies) body.on("done", (id, label) => counter.bump(`${label}${id}`));
const animals = [new Animal(4), new Bird()];
let state = { name: "", total: 0 };
let caught = 0;
for (let step = 0; step < steps; step++) {
  for (const { tick } of bodies) tick();
  state = reduce(state, step % 3 ? { type: "add", amount: sum(step, 1) + sum(1, 2, 0.5) } : { type: "rename", name: `n${step}` });
  try {
    if (animals[step & 1].pace() + (step % 50) > 55) throw new LimitError(55);
  } catch (error) {
    if (!(error instanceof LimitError)) throw error;
    caught += error.limit;
  } finally {
    caught++;
  }
}
console.log([...counter].join(" "), state.name, state.total, caught, Geometry.Vector.ZERO.x);
