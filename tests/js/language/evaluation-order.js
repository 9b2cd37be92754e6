// Operands keep their values when later operands assign the same variables.
function show(label, value) {
  console.log(label, JSON.stringify(value));
}
function operands() {
  let a = 1;
  show("binary", a + (a = 10) + a++ + a);
  let list = [0, 0, 0];
  let i = 0;
  list[i] = i = 2;
  show("index", list);
  let object = { n: 1 };
  const first = object;
  object.n = (object = { n: 5 }).n + 1;
  show("object", [first, object]);
  let f = (x) => "old " + x;
  show("callee", f((f = () => "new") && 1));
  a = 3;
  a += a *= 2;
  a = a++ + a--;
  show("compound", a);
  a = a && [a, ...[a + 1]];
  a = { before: a, [a.length]: a[0] };
  show("literals", a);
  let pair = { pair: 1, other: 2 };
  let other;
  ({ pair, other } = pair);
  show("pattern", [pair, other]);
  switch (i) {
    case (i = 7):
      show("switch", "late value");
      break;
    case 2:
      show("switch", "early value");
  }
}
operands();

function survivesThrow() {
  let value = "kept";
  try {
    value = [1, ...null];
  } catch {}
  try {
    value = value.length && missing;
  } catch {}
  for (var last of [1, 2]);
  return [value, last];
}
show("throw", survivesThrow());

const log = [];
const key = { toString: () => (log.push("key"), "k") };
const counter = { k: 1 };
counter[key] += 1;
counter[key]++;
counter[key] ||= 9;
log.length = 0;
try {
  null[key] += 1;
} catch (error) {
  log.push(error.name);
}
show("keys", [counter, log]);
