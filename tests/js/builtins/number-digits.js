// Numbers as text, at the edges of each way that digits are found.
const edges = [0, -0, 1, -1, 9, 10, 99999999, 1e8, 1e16 - 2, 1e16, 2 ** 31, -(2 ** 31), 2 ** 52 - 0.5, 2 ** 53,
  2 ** 53 + 2, 1e20, 123456789012345680000, 1e21, 1.5e300, Number.MAX_VALUE, 5e-324, 2.2250738585072014e-308,
  0.1, -0.1, 0.5, 1.5, 2.5, 1.005, 0.99999, 9.9995, 99.5, 1e-5, 1e-6, 9.99e-7, 1.2345678901234567e-6, 1e-7,
  -0.0001, 1.0000000000000002, 1234.5678, NaN, Infinity, -Infinity];
for (const x of edges) {
  console.log(`${x}`, JSON.stringify(x), [x, x].join(), ...[0, 2, 18, 19].map((digits) => x.toFixed(digits)),
    ...[1, 4, 17, 18, 19].map((digits) => x.toPrecision(digits)));
}

let seed = 3;
const random = (limit) => (seed = (Math.imul(seed, 1664525) + 1013904223) | 0, (seed >>> 8) % limit);
let hash = 0;
for (let i = 0; i < 1000; i++) {
  const x = Number(`${random(2) ? "-" : ""}${random(10 ** (1 + random(7)))}${random(1e7)}5e${random(40) - 30}`);
  const text = [x, x / 7, Math.trunc(x), x.toFixed(random(21)), x.toPrecision(1 + random(20))].join();
  for (let j = 0; j < text.length; j++) hash = (hash * 31 + text.charCodeAt(j)) | 0;
}
console.log(hash);
