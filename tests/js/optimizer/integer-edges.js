// Integer arithmetic at the edges of 32 and 53 bits, and the sign of zero.
const edges = [0, 1, -1, 7, -7, 46341, 2147483647, -2147483648, 4294967295, 94906267, 9007199254740991, -9007199254740991];
const show = (value) => (Object.is(value, -0) ? "-0" : String(value));
const operators = [
  (a, b) => a + b, (a, b) => a - b, (a, b) => a * b, (a, b) => a % b, (a, b) => -a * b + -a,
  (a, b) => (a * b) | 0, (a, b) => (a + b) >>> 0, (a, b) => (a / b) | 0, (a, b) => Math.floor(a / 7) - b,
  (a, b) => (a / 3) | b, (a, b) => Math.min(a * 0, b), (a, b) => Math.abs(a) % 7 - Math.round(b / 2),
  (a, b) => a << b, (a, b) => a >> b, (a, b) => Math.imul(a, b), (a, b) => (a * 16807) % 2147483647 + b,
];
for (const operator of operators) {
  let hash = 0;
  for (const a of edges) {
    for (const b of edges) {
      for (const character of show(operator(a, b))) hash = (Math.imul(hash, 31) + character.charCodeAt(0)) | 0;
    }
  }
  console.log(hash);
}
