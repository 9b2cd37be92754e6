// Minimums that a loop carries, remainders of signed doubles, and short arrays of a given length.
function repeat(label, run, ...changes) {
  let result;
  for (let round = 0; round < 400; round++) result = run(round);
  const text = (value) => (Object.is(value, -0) ? "-0" : String(value));
  console.log(label, [result, ...changes.map((change) => change())].map((list) => Array.from(list, text).join(" ")).join(" | "));
}

function relax(above, first) {
  const row = new Int32Array(above.length);
  row[0] = first;
  for (let j = 1; j < above.length; j++) row[j] = Math.min(row[j - 1] + 1, above[j] + 1, above[j - 1] + (j & 1));
  return row;
}
function climb(scores, best) {
  const seen = [];
  for (let j = 1; j < scores.length; j++) seen.push((best = Math.max(0, best - 2, scores[j] - 1, scores[j - 1] + 3)));
  return seen;
}
const limits = Int32Array.of(2147483647, 2147483647, -2147483648, 2147483647, 2147483646);
repeat("minimum", () => relax(Int32Array.of(4, 9, 1, 7, 7, 7), 2), () => relax(limits, 2147483647));
repeat("maximum", () => climb(Int32Array.of(4, -9, -8, 7, -7, -7), 12), () => climb(limits, 2 ** 53 - 1));

function remainders(dividends, divisor) {
  return dividends.map((dividend) => dividend % divisor);
}
const dividends = [0.5, 0, -0, 21, -21, -22, 2 ** 60, -(2 ** 60), 2 ** 63, -(2 ** 63), -1e300, -Infinity, NaN];
repeat("remainder", () => remainders(dividends, 7), ...[-7, 2.5, 0, Infinity].map((divisor) => () => remainders(dividends, divisor)));

function holes(length) {
  const array = new Array(length);
  array.push("end");
  return [array.length, Object.keys(array), array.indexOf(undefined)].join(":");
}
repeat("lengths", () => [0, 1, 2, 3, 11, 12, 13].map(holes));
