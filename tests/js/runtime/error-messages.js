// Run-time errors name the thing at fault.
function show(f) {
  try {
    f();
    console.log("no error");
  } catch (error) {
    console.log(`${error.name}: ${error.message}`);
  }
}
const object = { inner: { number: 1 }, make: () => ({}) };
const key = "missing";
let nothing;
class Secret {
  #field = 1;
  #method() {}
  static read = (o) => o.#field;
  static call = (o) => o.#method();
}

show(() => nothing.property);
show(() => (null[3] = 1));
show(() => nothing());
show(() => object.inner.number());
show(() => object.make().absent(1, 2));
show(() => object[key]());
show(() => new object.inner.number());
show(() => Secret());
show(() => Secret.read({}));
show(() => Secret.call({}));
show(() => undeclared);
show(() => early + 1);
show(() => {
  for (const element of object.inner) console.log(element);
});
show(() => {
  const { first, second } = object.absent;
});
show(() => {
  const { inner: { absent: { deep } } } = object;
});
show(() => {
  const [first] = nothing;
});
show(() => [...object.make()]);
show(() => (0, object.inner)());
show(() => "text".absent());
show(() => [0].map(object));
show(() => thrower.caller + thrower.arguments);
show(() => Secret.caller);
show(() => "key" in 1);
show(() => object instanceof object);
show(() => Symbol("s") + "");
show(() => 1n + 1);
show(() => {
  "use strict";
  Object.freeze({ a: 1 }).a = 2;
});
show(() => {
  "use strict";
  Object.preventExtensions({}).b = 2;
});
show(() => (function recurse() { recurse(); })());
let early;

function thrower() {
  throw new RangeError("from thrower");
}
try {
  thrower();
} catch (error) {
  const [header, frame] = error.stack.split("\n");
  console.log(header, frame.replace(/\(.*\//, "("));
}
