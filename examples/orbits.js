// A numeric script: planets orbit a star, and their total energy should stay as it was.
// Every type is stable, so all of the work is compiled ahead of time.
const steps = Number(process.argv[2] ?? 1_000_000);
const TIME_STEP = 0.001;

class Body {
  constructor(mass, radius) {
    this.mass = mass;
    this.x = radius;
    this.y = 0;
    this.vx = 0;
    this.vy = radius === 0 ? 0 : 1 / Math.sqrt(radius);
  }
}

function attract(a, b) {
  const dx = b.x - a.x;
  const dy = b.y - a.y;
  const squared = dx * dx + dy * dy;
  const pull = TIME_STEP / (squared * Math.sqrt(squared));
  a.vx += dx * pull * b.mass;
  a.vy += dy * pull * b.mass;
  b.vx -= dx * pull * a.mass;
  b.vy -= dy * pull * a.mass;
}

function advance(bodies) {
  for (let i = 0; i < bodies.length; i++)
    for (let j = i + 1; j < bodies.length; j++) attract(bodies[i], bodies[j]);
  for (const body of bodies) {
    body.x += body.vx * TIME_STEP;
    body.y += body.vy * TIME_STEP;
  }
}

function energy(bodies) {
  let total = 0;
  bodies.forEach((body, i) => {
    total += (body.mass * (body.vx ** 2 + body.vy ** 2)) / 2;
    for (const other of bodies.slice(i + 1))
      total -= (body.mass * other.mass) / Math.hypot(other.x - body.x, other.y - body.y);
  });
  return total;
}

const bodies = [new Body(1, 0), new Body(3e-6, 1), new Body(1e-3, 5.2), new Body(3e-4, 9.5)];
console.log(`energy before: ${energy(bodies).toExponential(4)}`);
for (let step = 0; step < steps; step++) advance(bodies);
console.log(`energy after:  ${energy(bodies).toExponential(4)}`);
