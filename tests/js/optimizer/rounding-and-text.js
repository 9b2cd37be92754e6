// Rounded numbers that are predicted to be integers, and strings that are spread.
function repeat(label, run, ...changes) {
  let result;
  for (let round = 0; round < 400; round++) result = run(round);
  const text = (value) => (Object.is(value, -0) ? "-0" : String(value));
  console.log(label, [result, ...changes.map((change) => change())].map((list) => list.map(text).join(" ")).join(" | "));
}
const hidden = (source) => (0, eval)(source);

const rounded = (x) => [Math.floor(x), Math.ceil(x), Math.trunc(x), Math.floor(x) + 1, [7, 8][Math.trunc(x)]];
repeat("rounded", (round) => rounded(round / 400 + 0.25), ...["-0", "-0.5", "NaN", "-Infinity", "2 ** 53 + 2", "-(2 ** 63)", "1e300"].map((x) => () => rounded(hidden(x))));

const letters = (text) => [[...text].length, ...text, Math.max(...text), new Set(text).size];
repeat("letters", () => letters("1é2"), () => letters(""), () => letters("a😀"), () => [[..."7".repeat(20) + "8".repeat(20)].join("")], () => {
  hidden("String.prototype")[Symbol.iterator] = function* () { yield 5; };
  return letters("12");
});
