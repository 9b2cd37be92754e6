// Each function is made hot on usual values, and then meets others.
function hot(f, ...values) {
  let last;
  for (let i = 0; i < 700; i++) last = f(...values[i % values.length]);
  return last;
}

globalThis.rate = 2;
globalThis.scale = (n) => n * rate;
const scaled = (n) => scale(n) + rate;
console.log(hot(scaled, [5]));
rate = 3;
console.log(scaled(5));
scale = (n) => -n;
console.log(hot(scaled, [5]));
Object.defineProperty(globalThis, "rate", { get: () => 10 });
console.log(scaled(5));
delete globalThis.scale;
try {
  scaled(5);
} catch (error) {
  console.log(error.message);
}

const sameText = (a, b) => a == b;
const sameNumber = (a, b) => a == b;
hot(sameText, ["a", null], [undefined, "b"], ["a", "a"]);
hot(sameNumber, [1, null], [undefined, 0.5], [2, 2]);
console.log(sameText(null, undefined), sameText("", null), sameText("ab", "a" + "b"), sameText("1", 1));
console.log(sameNumber(null, undefined), sameNumber(0, null), sameNumber(NaN, NaN), sameNumber(0, -0), sameNumber(1, true));

function kind(value) {
  const type = typeof value;
  return type == "object" ? 1 : type === "function" ? 2 : type == "Object" ? 3 : 0;
}
hot(kind, [{}], [kind], [1]);
console.log(kind(null), kind(new Proxy(kind, {})), kind("object"));

const isList = (value) => Array.isArray(value);
hot(isList, [[]], [{}], [1]);
const { proxy, revoke } = Proxy.revocable([], {});
console.log(isList(proxy), isList(Object.freeze([1])), isList(new Int8Array(1)));
revoke();
try {
  isList(proxy);
} catch (error) {
  console.log(error.name);
}

const boxed = (value) => typeof Object(value);
hot(boxed, [{}]);
const read = (list, key) => list[key];
hot(read, [[1, 2], 1], [{ a: 1 }, "a"]);
const has = (list, index) => index in list;
hot(has, [[1, , 3], 0], [[1, , 3], 1]);
const heir = Object.setPrototypeOf([1, , 3], { 1: "inherited" });
console.log(boxed(1), read(heir, 1), read([1], -1), has(heir, 1), has(Object.assign([], { "-1": 0 }), -1));
