// Objects that are made after the branches of their constructors, or only where they escape.
function Point(x, y) {
  this.x = x ? x : 0;
  this.y = y ? y : 0;
}
const kept = [];

function rarely(i, extra) {
  const point = new Point(i & 3, i);
  point.x += extra;
  if (i % 100 === 0) {
    kept.push(point, point);
    point.y = -1;
    return point.x;
  }
  return point.x + point.y;
}

function onOnePath(i, extra) {
  const point = new Point(i, 1);
  if (i % 7 === 0) kept.push(point);
  point.y = i + extra;
  return point.y;
}

function afterLoop(count, extra) {
  const point = new Point(1, 1);
  const holder = { point, rounds: 0 };
  for (let i = 0; i < count; i++) holder.rounds += i > 2 ? extra : 1;
  if (count === 5) return holder;
  return holder.point === point;
}

function caught(i) {
  const point = new Point(i, 2);
  try {
    if (i % 500 === 499) throw point;
    point.x = -i;
  } catch (thrown) {
    return thrown === point ? point.x : NaN;
  }
  return point.x;
}

let text = "";
for (let i = 0; i < 3000; i++) {
  const extra = i < 2900 ? 1 : i < 2950 ? 0.5 : "!";
  const results = [rarely(i, extra), onOnePath(i, extra), afterLoop(i % 7, extra), caught(i)];
  if (i % 500 === 499 || i % 700 === 0 || i > 2992) text += `${JSON.stringify(results)}\n`;
}
console.log(text + kept.length, kept[0] === kept[1], JSON.stringify(kept.slice(-18)));
