// removes gvn: CheckBinding
class Point {
  constructor(x, y) { this.x = x; this.y = y; }
  plus(other) { return new Point(this.x + other.x, this.y + other.y); }
}
function subject(n) {
  let total = 0;
  for (let i = 0; i < n; i++) total += new Point(i, 0.5).plus(new Point(0.25, i)).y;
  return total;
}
subject(process.argv.length);
