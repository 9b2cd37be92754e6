// The traps of proxies are inlined, and their answers are still checked against the target.
"use strict";
let during = null;
const handler = {
  get(target, key) {
    return during === null ? target[key] : during(target);
  },
  set(target, key, value, receiver) {
    return during === null ? Reflect.set(target, key, value, receiver) : during(target);
  },
  has(target, key) {
    return during === null ? key in target : during(target);
  },
};
const reflecting = { get: (target, key, receiver) => Reflect.get(target, key, receiver) };
const applying = { apply: (target, self, list) => Reflect.apply(target, self, list) };
const empty = {};

const get = (proxy) => proxy.size;
const getElement = (proxy, index) => proxy[index];
const getUntrapped = (proxy) => proxy.size;
const getReflected = (proxy) => proxy.size;
const set = (proxy, value) => (proxy.size = value);
const setSloppy = new Function("proxy", "value", "return proxy.size = value");
const setElement = (proxy, index) => (proxy[index] = 7);
const has = (proxy) => "size" in proxy;
const call = (proxy, value) => proxy(value, 2);
const subtract = (a, b) => a - b;

function attempt(run) {
  try {
    return run();
  } catch (error) {
    return error.name;
  }
}
const all = (make, list) =>
  [
    () => get(new Proxy(make(), handler)),
    () => getElement(new Proxy(list(), handler), 1),
    () => getUntrapped(new Proxy(make(), empty)),
    () => getReflected(new Proxy(make(), reflecting)),
    () => set(new Proxy(make(), handler), 4),
    () => setSloppy(new Proxy(make(), handler), 4),
    () => setElement(new Proxy(list(), handler), 1),
    () => has(new Proxy(make(), handler)),
    () => call(new Proxy(subtract, applying), 5),
    () => Object.keys(new Proxy(make(), empty)).length,
  ]
    .map(attempt)
    .join();
const plain = () => ({ size: 3 });
const list = () => [1, 2];
for (let i = 0; i < 3000; i++) all(plain, list);
console.log(all(plain, list));

console.log(all(() => Object.freeze(plain()), () => Object.freeze(list())));
console.log(all(() => ({ get size() { return this.other; }, other: 8 }), () => ({ 1: "one" })));
console.log(all(() => new Proxy(plain(), handler), () => []));
for (const answer of [0, "other", undefined]) {
  during = () => answer;
  console.log(all(plain, list));
  during = (target) => Object.freeze(target) && answer;
  console.log(all(plain, list));
  during = (target) => Object.preventExtensions(target) && answer;
  console.log(all(plain, list));
}
during = null;

const { proxy, revoke } = Proxy.revocable(plain(), handler);
console.log(get(proxy), get(plain()), has(plain()), attempt(() => get(null)));
revoke();
console.log([get, set, has].map((access) => attempt(() => access(proxy, 1))));

const seen = [];
empty.get = () => "trapped";
empty.getOwnPropertyDescriptor = () => undefined;
handler.defineProperty = (target, key) => seen.push(key);
handler.has = () => false;
applying.apply = (target, self, list) => list.length;
Object.defineProperty(reflecting, "get", { get: () => () => "from a getter" });
console.log(all(plain, list), seen);
delete handler.get;
delete applying.apply;
handler.set = 5;
console.log(all(plain, list));
