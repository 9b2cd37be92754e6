// JSON's messages, and the shortcuts of its parser and writer.
const bad = ["", "{a", "[1,]", '{"a" 1', '{"a":1 2', '{"a":1,}', "[1 2", "1 2", '"a', '"\n"', '"\\x"', '"\\u12x"', "-",
  "1.", "1e", "01", "tru", "tru1", "undefined", '{\n"a":\n?}', "[1,2,3,4,5,6,7,8,9,10,11,x,12,13,14,15,16,17]"];
for (const text of bad) {
  try { JSON.parse(text); } catch (error) { console.log(error.message); }
}

// Keys that resemble the predicted one, repeat, or are indices.
console.log(JSON.parse('[{"ab":1,"c":2},{"a":1,"c":2},{"abc":1},{"a\\u0062":1,"c":2},{"c":1,"c":2},{"1":0,"c":1},' +
  '{"1":0,"c":1},{"__proto__":1},{"a\\"":1},{"a":"\\""},{"\u0100":1},{"ab":3,"c":4}]'));
console.log(JSON.parse("[-0, 1e400, -1e-400, 123456789, 1234567890, -2147483648, 0.1E+1]"));
const wide = Object.fromEntries(Array.from({ length: 300 }, (_, i) => ["k" + i, [i, "v".repeat(i)]]));
const long = JSON.stringify([wide, Array.from({ length: 1000 }, (_, i) => ({ i }))]);
console.log(long.length, JSON.stringify(JSON.parse(long)) === long);
console.log(JSON.parse('[1.0, {"a": "x"}]', (key, value, { source }) => source ?? value));

console.log(JSON.stringify({ a: [], b: {}, c: [undefined, () => {}, NaN], d: undefined, e: new Date(0), 2: Object(1),
  f: "\u0000\t\"\\é\u2603\ud800\u{1F600}", g: JSON.rawJSON("1e1000") }, null, "--"));
console.log(JSON.stringify({ a: 1, b: { a: 2, c: 3 } }, ["b", "a", "a"]),
  JSON.stringify([1, "a"], (key, value) => (typeof value === "number" ? value * 2 : value)));

// Program code that changes what is still to be written.
class Late {}
const owner = { first: new Late(), get second() { Late.prototype.toJSON = () => "late"; return 0; }, third: new Late() };
const shrinking = { a: { toJSON() { delete shrinking.b; return 1; } }, b: 2, c: 3 };
console.log(JSON.stringify(owner), JSON.stringify(shrinking));

const cycle = { b: [{ c: { d: {} } }] };
cycle.b[0].c.d.e = cycle;
try { JSON.stringify(cycle); } catch (error) { console.log(error.message); }
// Records of one layout, whose quoted keys are reused until something changes.
{
  const record = (id, extra) => ({ id, 'needs"escape': id, extra, last: true });
  const plain = (id, extra) => ({ id, extra, ["long".repeat(9)]: 1, last: null });
  const extras = [1.5, "text", undefined, Symbol(), () => 1, new Date(0), new Number(3), [{ id: 0 }], plain(9, plain(8))];
  for (const make of [record, plain]) console.log(JSON.stringify(extras.map((extra, id) => make(id, extra))));
  const list = [0, 1, 2, 3].map((id) => ({ id, inner: {}, after: id }));
  list[2].inner = { deep: { toJSON: () => (delete list[2].after, "changed") } };
  console.log(JSON.stringify(list));
}
// Numbers of every length, far from the end of the text and at it.
{
  let seed = 1;
  const digits = (count) => Array.from({ length: count }, () => (seed = (seed * 48271) % 2147483647) % 10).join("");
  let sum = 0;
  for (let round = 0; round < 6000; round++) {
    const whole = round % 11 ? `${1 + (round % 9)}${digits((round % 11) - 1)}` : "0";
    const text = `${round % 3 ? "" : "-"}${whole}${round % 26 ? `.${digits(round % 26)}` : ""}${round % 17 ? "" : "E-2"}`;
    const [far, , near] = JSON.parse(`[${text},"${" ".repeat(40)}",${text}]`);
    if (!Object.is(far, Number(text)) || !Object.is(far, near)) console.log("misread", text);
    for (const character of JSON.stringify(far)) sum = (sum * 31 + character.charCodeAt(0)) | 0;
  }
  console.log(sum);
  for (const bad of ["01", "1.", "-", "1.e5", "-.5", "1e", "tru", "1.5.5"]) {
    try {
      JSON.parse(`[${bad}${" ".repeat(50)}]`);
    } catch (error) {
      console.log(error.message);
    }
  }
}
