// Operands on both sides of the sizes at which the representation of the arithmetic changes.
const sizes = [0n, 1n, 59n, 60n, 63n, 64n, 119n, 120n, 127n, 128n, 200n];
const values = sizes.flatMap((bits) => [1n << bits, (1n << bits) - 1n]).flatMap((v) => [v, -v]);
const operators = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => (b ? a / b : 0n),
  "%": (a, b) => (b ? a % b : 0n),
  "&": (a, b) => a & b,
  "|": (a, b) => a | b,
  "^": (a, b) => a ^ b,
  "<<": (a, b) => a << b % 131n,
  ">>": (a, b) => a >> b % 131n,
  "<": (a, b) => BigInt(a < Number(b)),
  asIntN: (a, b) => BigInt.asIntN(Number(b & 127n), a),
  asUintN: (a, b) => BigInt.asUintN(Number(b & 127n), a),
};
for (const [name, apply] of Object.entries(operators)) {
  let digest = 0n;
  for (const a of values) for (const b of values) digest = (digest * 31n + apply(a, b)) % (10n ** 30n + 57n);
  console.log(name, digest);
}

const large = 7n ** 3000n;
for (const radix of [2, 7, 10, 16, 36]) {
  const text = (-large).toString(radix);
  console.log(radix, text.length, text.slice(0, 12), text.slice(-12));
}
console.log(BigInt(String(large)) === large, BigInt("0x" + large.toString(16)) === large);
console.log(Number(2n ** 200n + 2n ** 147n), Number(2n ** 200n + 2n ** 147n + 1n), BigInt(1e30));
