// A function that is hot on integers, and then gets fractions. Compare same-types.js.
function distance(a, b) {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += (a[i].x - b[i].x) * (a[i].x - b[i].x) + a[i].y * b[i].y;
  return sum;
}

// The scale comes from text, so that a build cannot foresee it.
function measure(scale, rounds) {
  const make = (n) => Array.from({ length: 200 }, (_, i) => ({ x: (i * n) % 17, y: i % 5 }));
  const [a, b] = [make(3), make(5)];
  (0, eval)(`(points) => points.forEach((point) => { point.x *= ${scale}; })`)(a);
  let total = 0;
  for (let round = 0; round < rounds; round++) total += distance(a, b);
  return total;
}

const rounds = Number(process.argv[2] ?? 1000000);
console.log(measure(1, rounds / 20), measure(0.5, rounds));
