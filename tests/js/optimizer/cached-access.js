// Statics, super methods and dictionaries are read through caches, and stay right as they change.
class Base { static scale = 2; describe() { return "base"; } }
class Derived extends Base { describe() { return super.describe() + Base.scale; } }
const object = new Derived();
let text = "";
for (let i = 0; i < 12; i++) {
  text += object.describe() + " ";
  if (i === 2) Base.scale = 3;
  if (i === 4) Base.prototype.describe = () => "patched";
  if (i === 6) delete Base.scale;
  if (i === 7) Object.defineProperty(Base, "scale", { get: () => i, configurable: true });
  if (i === 9) Object.setPrototypeOf(Derived.prototype, { get describe() { return () => "got"; } });
}
console.log(text);

function classify(source) {
  let out = "";
  for (const c of source) out += c >= "0" && c <= "9" ? "d" : c < "a" ? "l" : c > "\xff" ? "w" : "h";
  for (let i = 0; i <= source.length; i++) out += source[i] < "5" ? 1 : 0;
  return out;
}
console.log(classify("09/:az\xff\u0100😀"));

function kinds(values) {
  return values.map((value) => [Number.isInteger(value), isFinite(value), Number.isNaN(value)].map(Number).join("")).join(" ");
}
console.log(kinds([1, -0, 0.5, 1e300, Infinity, -Infinity, NaN]));

const table = new Map([[1, "a"], [2, "b"], [3, "c"]]);
table.forEach((value, key) => {
  if (key === 1) table.delete(2), table.set(4, "d");
  console.log(key, value);
});
