// Spreads whose keys or elements are predicted, and what breaks each prediction.
function repeat(label, run, ...changes) {
  let result;
  for (let round = 0; round < 400; round++) result = run(round);
  const attempt = (change) => { try { return change(); } catch (error) { return error.name; } };
  console.log(label, JSON.stringify([result, ...changes.map(attempt)]));
}
const hidden = (source) => (0, eval)(source);

const move = (point, x) => ({ ...point, x, moves: point.moves + 1 });
const start = { x: 0, y: 2, moves: 0 };
repeat(
  "update",
  (round) => move(move(start, 1), round),
  () => move(hidden("({ y: 1, x: 2, moves: 3 })"), 4),
  () => move(hidden("({ x: 1, get y() { return 7; }, moves: 3 })"), 4),
  () => move(hidden("Object.defineProperty({ x: 1, y: 2, moves: 3 }, 'y', { enumerable: false })"), 4),
  () => move(hidden("({ x: 1, y: 2, moves: 3, 5: 'element' })"), 4),
  () => move(null, 4),
);

const merge = (id, base, extra) => ({ id, ...base, ...(extra && { extra, id: -id }), last: true });
repeat(
  "merge",
  (round) => [merge(round, { a: 1, id: 0 }, 0), merge(1, { b: 2 }, round), merge(2, undefined, null)],
  () => merge(1, hidden("'ab'"), false),
  () => merge(1, hidden("[7]"), hidden("Symbol()")),
);

function indexed(round) {
  const source = { a: round };
  if (round > 400) Reflect.apply(hidden("Array.prototype.push"), source, ["pushed"]);
  return { ...source };
}
repeat("elements", indexed, () => indexed(401));

class Secret {
  #key = 1;
  open = 2;
  static has = (object) => #key in object;
}
repeat("private", () => { const copy = { ...new Secret() }; return [copy, Secret.has(copy)]; });
repeat("prototype", (round) => { const copy = { __proto__: start, ...{ own: round } }; return [copy, copy.y]; });
repeat("setter", (round) => ({ set x(value) { throw new Error(); }, ...{ x: round } }));

const Colour = Object.freeze({ Red: 1, Green: "green" });
function paint(colours) {
  colours.Red = 5;
  colours.Blue = 6;
  const copy = { ...colours };
  copy.Green += "ish";
  return [colours.Red, colours.Blue, copy];
}
repeat("frozen", () => paint(Colour), () => paint(hidden("({ Red: 1, Green: 'green' })")));

const list = (...values) => values.join("-");
const logged = (action) => (first, ...rest) => action(rest.length, ...rest, first, ...[rest.length]);
const forward = (action, ...rest) => action("head", ...rest);
const drop = (...rest) => (rest.shift(), list(...rest));
const calls = (round) => [logged(list)(1, round, "x"), forward(list), forward(Math.max, 1), forward(list, round, [2]), drop(1, 2, 3), list(...[1, , 3])];
repeat("rest", calls, () => forward(hidden("5"), 1), () => {
  const original = Array.prototype[Symbol.iterator];
  hidden("Array.prototype")[Symbol.iterator] = function* () { yield "replaced"; };
  const result = calls(7);
  Array.prototype[Symbol.iterator] = original;
  return result;
});

const join = (first, second) => [first, ...second, ...second, first];
const joins = () => [join(1, [2, 3]), join(1.5, [2, 3]), join(1, [2.5, 3.5]), join("a", [2.5, 3]), join(1, ["b", {}]), join(1, [1, 2, 3, 4, 5, 6])];
repeat("joins", joins, () => Object.keys(join(1, [2, , 3])), () => join(0, hidden("new Set([1, 2])")));
