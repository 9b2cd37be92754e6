// The short ways of Object's functions, of bind and of objects used as maps, and when they must not be taken.
const show = (value) => console.log(JSON.stringify(value));
const describe = (attributes) => {
  try {
    return Object.getOwnPropertyDescriptor(Object.defineProperty({}, "x", attributes), "x");
  } catch (error) {
    return error.message;
  }
};
show(describe({ value: 1, enumerable: "yes" }));
show(Object.keys(describe({ get() {}, configurable: true })));
show([describe({ get() {}, value: 1 }), describe({ set: 1 }), describe({ get: undefined })]);
Object.prototype.writable = true;
show(describe({ value: 1 }));
delete Object.prototype.writable;

const record = { a: 1, b: 2, c: 3, d: 4, e: 5, f: 6 };
for (let i = 0; i < 4; i++) Object.assign({}, record);
show(Object.assign({}, record));
Object.defineProperty(Object.prototype, "e", { set: show, configurable: true });
show(Object.assign({}, record));

const map = {};
for (let i = 0; i < 100; i++) map[`key${i}`] = (map[`key${i}`] ?? 0) + i;
for (const key of ["e", "toString", "absent", "__proto__"]) {
  console.log(typeof map[key]);
  map[key] = 7;
  console.log(Object.hasOwn(map, key));
}
delete Object.prototype.e;
Object.preventExtensions(map);
map[`key${100}`] = 1;
console.log(Object.keys(map).length);

function list(...all) {
  return all;
}
show([list.bind(null, undefined)(), list.bind(null, [1])(2), list.bind(null, 1)(2, 3), list.bind(null, 1, 2)(3)]);
show([((a, b) => a + b).bind(null, 1).length, new (Array.bind(null, "a"))("b")]);

const handler = {};
const proxy = new Proxy({ a: 1, b: 2 }, handler);
show([Object.keys(proxy), Object.keys(proxy)]);
Object.prototype.ownKeys = () => ["b"];
show(Object.keys(proxy));
delete Object.prototype.ownKeys;
show(Object.keys(proxy));
handler.getOwnPropertyDescriptor = () => undefined;
show(Object.keys(proxy));
