// Keeps the compile thread at work while the program collects, deoptimizes and frees evaluated code.
/* global $kiln */
const values = [1, 2.5, "x", { valueOf: () => 3 }];
let sum = 0;
for (let round = 0; round < 150; round++) {
  const step = new Function("o", "v", `return /a+${round}/.test("aab") ? 0 : [o.x, v, ${round}][0] - v;`);
  class Point { x = round; }
  for (let i = 0; i < 3000; i++) sum += step(new Point(), values[i < 2000 ? 0 : round % 4]) || 0;
  if (round % 10 === 0) $kiln.gc();
}
console.log(sum);
