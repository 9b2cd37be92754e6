// Math's results have the same bits as Node's, across all magnitudes.
const count = Number(process.argv[2] ?? 1500);
const view = new DataView(new ArrayBuffer(8));
let seed = 1;
const random = () => (seed = (seed * 16807) % 2147483647) / 2147483647;
const scales = [1e-300, 1e-9, 1e-3, 0.5, 1, 1, 2, 4, 10, 30, 100, 750, 1e5, 1e9, 1e18, 1e300];
const special = [0, -0, 1, -1, 0.5, -0.5, 2, 1.5, 2.5, -2.5, 0.49999999999999994, 2 ** 52 + 1, NaN,
  Infinity, -Infinity, Number.MIN_VALUE, Number.MAX_VALUE, Math.PI, Math.PI / 2, 1000, 8, 27];
const sample = () => (random() * 2 - 1) * scales[Math.floor(random() * scales.length)];

function digest(f) {
  let hash = 0;
  const add = (result) => {
    view.setFloat64(0, result === result ? result : 12345);
    hash = (Math.imul(hash, 31) + view.getInt32(0) + Math.imul(view.getInt32(4), 7)) | 0;
  };
  for (const x of special) for (const y of special) add(f(x, y));
  for (let i = 0; i < count; i++) add(f(sample(), sample()));
  return hash;
}

const names = "abs acos acosh asin asinh atan atan2 atanh cbrt ceil clz32 cos cosh exp expm1 " +
  "f16round floor fround hypot imul log log10 log1p log2 max min pow round sign sin sinh sqrt " +
  "tan tanh trunc";
for (const name of names.split(" ")) console.log(name, digest(Math[name]));
// Around the points where the exponential changes its power of two.
for (const name of ["exp", "expm1"]) {
  const near = () => (Math.floor(random() * 6) - 2.5) * Math.LN2 + (random() - 0.5) * 2e-6;
  console.log(name, "near a step", digest(() => Math[name](near())));
}
console.log("hypot of 3", digest((x, y) => Math.hypot(x, y, x / 3)));
console.log("hypot of 5", digest((x, y) => Math.hypot(x, y, x / 3, y / 7, 1)));
console.log("positive powers", digest((x, y) => Math.abs(x) ** (y % 40)));
