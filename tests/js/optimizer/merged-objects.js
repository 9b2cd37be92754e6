// New objects that meet at a merge or in a loop keep their identity and their fields.
function repeat(label, run, ...changes) {
  let result;
  for (let round = 0; round < 400; round++) result = run(round);
  console.log(label, JSON.stringify([result, ...changes.map((change) => change())]));
}

class Point {
  constructor(x, y) {
    this.x = x;
    this.y = y;
  }
  plus(step) {
    return new Point(this.x + step, this.y - step);
  }
}
const steps = Array.from({ length: 20 }, (_, i) => i + 0.5);
const oddSteps = [1.5, 2.5, 3.5, "4", 5.5];

function walk(list) {
  let at = new Point(0.5, 0.5);
  for (const step of list) if (step !== 2.5) at = at.plus(step);
  return at;
}
repeat("carried", () => walk(steps), () => walk(oddSteps), () => walk([]));

function walkFromKept(list) {
  const start = new Point(0.5, 0.5);
  let at = start;
  for (const step of list) if (step > 100) at = at.plus(step);
  at.x += 1;
  return [at === start, start.x];
}
repeat("kept", (round) => walkFromKept(round & 1 ? steps : [200.5]), () => walkFromKept([200.5]));

function twoNames(list) {
  let last = new Point(1, 2);
  let best = last;
  for (const step of list) {
    last = last.plus(step);
    if (step < 10) best = last;
  }
  last.y = 0;
  return [best === last, best.y];
}
repeat("two names", () => twoNames(steps), () => twoNames([1.5, 2.5]), () => twoNames(oddSteps));

function lagging(list) {
  let before = new Point(0, 0);
  let at = new Point(1, 1);
  for (const step of list) [before, at] = [at, at.plus(step + before.x)];
  return [before, at];
}
repeat("lagging", () => lagging(steps), () => lagging(oddSteps));

function trail(list) {
  const seen = [];
  let at = new Point(0.5, 0.5);
  for (const step of list) {
    seen.push(at);
    if (step > 3) at = at.plus(step);
  }
  return new Set(seen).size;
}
repeat("trail", () => trail(steps), () => trail(oddSteps));

function resets(list) {
  const origin = new Point(0.5, 0.5);
  let at = new Point(1.5, 1.5);
  for (const step of list) {
    at.x += 1;
    at = step > 5 ? origin : at.plus(step);
  }
  return at;
}
repeat("resets", () => resets(steps), () => resets(oddSteps));

const box = (size) => (size > 9 ? { low: 0, high: size } : { high: -size, low: 1 });
const find = (size) => (size > 15 ? null : { size, twice: size + size });
function divide(a, b) {
  if (b === 0.5) return [0, a];
  return b > 18 ? [, b] : [a / b, a % b];
}
function choices(list) {
  let sum = 0;
  for (const step of list) {
    const { low, high } = box(step);
    const hit = find(step);
    const pair = divide(100, step);
    sum += low + high + (hit === null ? 7 : hit.twice) + pair[1] + (0 in pair ? 1 : 1000);
  }
  return sum;
}
repeat("choices", () => choices(steps), () => choices(oddSteps));
