// Characters that may be missing, and keys of tables that are strings or of mixed types.
function repeat(label, run, ...changes) {
  let result;
  for (let round = 0; round < 400; round++) result = run(round);
  const attempt = (change) => { try { return change(); } catch (error) { return error.name; } };
  console.log(label, JSON.stringify([result, ...changes.map(attempt)]));
}
const hidden = (source) => (0, eval)(source);

function classify(text) {
  let kinds = "";
  for (let i = 0; i <= text.length; i++) {
    const c = text[i];
    kinds += c >= "0" && c <= "9" ? "d" : "a" < c ? "l" : c === undefined ? "$" : `(${"+-+é".indexOf(c)})`;
    kinds += text[i + 1];
  }
  return kinds;
}
repeat("classes", () => classify("09:a+b-"), () => classify("É€\ud83d"), () => classify(hidden("['10', '', 'ab', 5]")));

const order = (words, other) => words.map((word) => [word < "m", "m" <= word, word > other].map(Number).join("")).join();
repeat(
  "order",
  () => order(["a", "m", "z", "ma", "", "€", undefined], "b"),
  () => order([undefined], hidden("Symbol()")),
  () => order([undefined], hidden("({ valueOf() { throw new RangeError(); } })")),
);

const token = {};
const table = new Map([["one", 1], ["two", 2], [token, 3], [4, 4], [5n, 5], ["a long key that is made of two parts", 6]]);
const names = new Set(table.keys());
function find(keys) {
  let found = "";
  for (const key of keys) found += `${table.get(key)}${names.has(key) ? "+" : "-"}`;
  return found;
}
const findText = (keys) => keys.map((key) => table.get(key) ?? Number(names.has(key)));
const parts = ["a long key that is made ", "of two parts", "on", "e"];
repeat("mixed", () => find(["one", token, {}, "three"]), () => find(hidden("[4, 4.5, 8 / 2, 5n, null]")));
repeat("text", () => findText(["two", parts[0] + parts[1], parts[2] + parts[3], "none", ""]), () => findText(hidden("[4, 5n, {}]")));
