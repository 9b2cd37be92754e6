// Whether an object has a key, and Object.is, in compiled code.
function repeat(name, work) {
  const seen = new Set();
  for (let round = 0; round < 3000; round++) seen.add(String(work(round)));
  console.log(name, [...seen].join(" | "));
}
const parent = { shared: 1 };
const child = Object.create(parent);
child.own = 1;
const has = (object, key) => [key in object, Object.hasOwn(object, key)];
repeat("literal keys", (round) => {
  if (round === 2500) parent.late = 1;
  if (round === 2700) delete parent.shared;
  if (round === 2900) child.late = 1;
  return [has(child, "own"), has(child, "shared"), has(child, "late"), has(round % 2 ? [] : child, "length")];
});
repeat("in a for-in loop", (round) => {
  const record = round === 2998 ? child : { a: 1, b: 2, c: 3 };
  const other = round === 2997 ? { a: 1 } : record;
  let text = "";
  for (const key in record) {
    if (round === 2999) delete record[key];
    if (Object.prototype.hasOwnProperty.call(other, key)) text += key;
  }
  return text;
});
const numbers = [0, -0, NaN, 0 / 0, 1, 1.5, new Float64Array(new BigInt64Array([-1n]).buffer)[0]];
repeat("same numbers", () => numbers.map((a) => numbers.map((b) => +Object.is(a, b)).join("")));
repeat("same values", (round) => {
  const [a, b] = round === 2999 ? [NaN, NaN] : round === 2998 ? [0, -0] : ["ab", `a${round % 2 ? "b" : "c"}`];
  return [round > 2997, Object.is(a, b)];
});
