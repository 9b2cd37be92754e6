// Keeps making objects, shapes, regular expressions and code, and prints the megabytes in use.
// Usage: level-memory.js [seconds]
const duration = Number(process.argv[2] ?? 600) * 1000;
const start = Date.now();
let nextReport = 0;
let sum = 0;
for (let i = 0; Date.now() - start < duration; i++) {
  const object = { [`key${i}`]: i, list: [i, `text ${i}`] };
  sum += new RegExp(`a${i}(b+)`).exec(`xa${i}bb`)[1].length + object.list.length;
  const made = new Function(
    "rounds",
    `class C${i} { constructor(x) { this.f${i} = x; } get() { return this.f${i}; } }
     let total = Number(${i}n);
     for (let k = 0; k < rounds; k++) total += new C${i}(k).get() + { q${i}: k }.q${i} + /z${i}+/.test("z");
     return total;`,
  );
  // Some get baseline code, and some are optimized.
  sum += made(i % 200 === 0 ? 20000 : i % 10 === 0 ? 200 : 2) + eval(`sum * 0 + ${i}`);
  if (Date.now() - start >= nextReport) {
    nextReport += duration / 10;
    console.log(`round ${i}: ${Math.round(process.memoryUsage().rss / 2 ** 20)} MB`);
  }
}
console.log(sum > 0);
