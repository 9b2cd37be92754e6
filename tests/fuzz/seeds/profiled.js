// Its profile is the fuzzer's seed: short, with one of each thing that a profile can hold.
class Point {
  #id = 1;
  constructor(x) { this.x = x; }
  get id() { return this.#id; }
}
Point.step = (point) => point.id;
const map = new Map();
for (let i = 0; i < 300; i++) map[/a/.test("a")] = Point.step.call(null, i & 1 ? new Point(i) : { id: 0.5 });
