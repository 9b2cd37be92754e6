// Keeps moving the only reference to old cells of each kind, in a heap that another thread marks.
// The argument scales the heap and the work.
const scale = Number(globalThis.process?.argv[2] ?? 1);
let seed = 11;
const random = (limit) => (seed = (seed * 16807) % 2147483647) % limit;

const makers = [
  (id) => ({ id }),
  (id) => [[id]],
  (id) => () => id,
  (id) => "a rope, since it is long enough: " + id + " and more",
  (id) => new Map([["id", { id }]]),
  (id) => Object.assign(Object.create(null), { a: 1, b: 2, c: 3, d: 4, e: 5, id }),
];
function idOf(item) {
  if (typeof item === "function") return item();
  if (typeof item === "string") return parseInt(item.slice(33));
  if (item instanceof Map) return item.get("id").id;
  return Array.isArray(item) ? item[0][0] : item.id;
}
const make = (id) => makers[id % makers.length](id);

// Each gives the item that it held, and keeps the new one.
const holders = [
  (item) => {
    const queue = Array.from({ length: 40 }, (_, id) => make(id));
    queue.push(item);
    return (next) => (queue.push(next), queue.shift());
  },
  (item) => {
    const queue = Array.from({ length: 40 }, (_, id) => make(id));
    queue.unshift(item);
    return (next) => {
      const last = queue.pop();
      queue.unshift(next);
      return last;
    };
  },
  (item) => (next) => ([item, next] = [next, item])[1],
  (item) => {
    const object = { item };
    return (next) => {
      const [key] = Object.keys(object);
      const held = object[key];
      object[key === "item" ? "other" : "item"] = next;
      delete object[key];
      return held;
    };
  },
  (item) => {
    const weak = new WeakMap();
    let key = {};
    weak.set(key, item);
    return (next) => {
      const held = weak.get(key);
      weak.set((key = {}), next);
      return held;
    };
  },
];

const places = Array.from({ length: 30 * scale }, (_, id) => holders[id % holders.length](make(id)));
let held = make(0);
let sum = 0;
for (let step = 0; step < 6000 * scale; step++) {
  held = places[random(places.length)](held);
  sum = (sum * 3 + idOf(held)) % 1000003;
  if (step % 3 === 0) held = make(step);
}
console.log(sum);
