// Remainders that have a way round the division, on both sides of its limits.
const show = (value) => (Object.is(value, -0) ? "-0" : String(value));
const ofSum = (a, b, divisor) => (a + b) % divisor;
const ofSmallSum = (a, b, divisor) => ((a & 255) + (b & 255)) % ((divisor & 63) + 1);
const byPowers = (x) => [x % 1, x % 2, x % 1024, x % 2 ** 52];

const integers = [0, 1, 6, 7, 8, 13, 14, 15, -1, -7, -14, 2 ** 31 - 1, -(2 ** 31), 2 ** 40];
const fractions = [0, -0, 0.5, -0.5, 4, -4, 7.25, -1025.5, 5e-324, -5e-324, 2 ** 53 + 2, -1e300, Infinity, NaN];
let sums = "";
let powers = "";
for (let round = 0; round < 40; round++) {
  sums = powers = "";
  for (const a of integers)
    for (const divisor of [7, 1, -7, 2 ** 31 - 1, 2 ** 39])
      sums += `${show(ofSum(a, 0, divisor))} ${show(ofSum(a, 7, divisor))} ${ofSmallSum(a, round, divisor)},`;
  for (let repeat = 0; repeat < 5; repeat++) powers = fractions.map((x) => byPowers(x).map(show).join(" ")).join();
}
console.log(sums);
console.log(powers);
