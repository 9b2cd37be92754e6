// BigInt division at the sizes where its method changes. A quotient and a remainder that give the
// dividend back, with the remainder in range, are the only right ones.
let seed = 7n;
function digits(count, style) {
  let number = 1n;
  for (let i = 0; i < count; i++) {
    seed = BigInt.asUintN(64, seed * 6364136223846793005n + 1442695040888963407n);
    const full = (1n << 60n) - 1n;
    number = (number << 60n) | (style === 0 ? seed >> 4n : style === 1 ? full : seed >> 63n ? full : 0n);
  }
  return number;
}
let checked = 0;
let sum = 0n;
for (const divisorSize of [0, 1, 4, 46, 47, 48, 50, 110, 260]) {
  for (const quotientSize of [0, 3, 22, 24, 47, 49, 130]) {
    for (let style = 0; style < 3; style++) {
      const divisor = digits(divisorSize, style) + 2n;
      const quotient = digits(quotientSize, (style + divisorSize) % 3);
      for (const remainder of [0n, 1n, divisor >> 1n, divisor - 1n]) {
        const dividend = quotient * divisor + remainder;
        const answers = [dividend / divisor, dividend % divisor, -dividend / divisor, -dividend % -divisor];
        const wanted = [quotient, remainder, -quotient, -remainder];
        if (answers.some((answer, i) => answer !== wanted[i])) console.log("wrong", divisorSize, quotientSize, style);
        sum += dividend % 1000003n;
        checked++;
      }
    }
  }
}
console.log(checked, sum, 5n / digits(3, 0), 0n % digits(60, 0));
const text = (7n ** 20000n).toString();
console.log(text.length, text.slice(8000, 8030), BigInt(text) === 7n ** 20000n);
