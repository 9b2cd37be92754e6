// Sieves primes, counts partitions and change, and multiplies long numbers digit by digit.
const n = Number(process.argv[2]) || 2400;

const MOD = 1_000_000_007;

function sieve(limit) {
  const isComposite = new Uint8Array(limit + 1);
  const primes = [];
  for (let i = 2; i <= limit; i++) {
    if (isComposite[i]) continue;
    primes.push(i);
    for (let j = i * i; j <= limit; j += i) isComposite[j] = 1;
  }
  return primes;
}

function gcd(a, b) {
  return b === 0 ? a : gcd(b, a % b);
}

function powerMod(base, exponent, modulus) {
  let result = 1;
  for (base %= modulus; exponent > 0; exponent = Math.floor(exponent / 2)) {
    if (exponent % 2 === 1) result = (result * base) % modulus;
    base = (base * base) % modulus;
  }
  return result;
}

function waysToPay(amount, coins) {
  const ways = new Array(amount + 1).fill(0);
  ways[0] = 1;
  for (const coin of coins) {
    for (let value = coin; value <= amount; value++) ways[value] = (ways[value] + ways[value - coin]) % MOD;
  }
  return ways[amount];
}

function factorialDigitSum(count) {
  const limbs = [1];
  for (let factor = 2; factor <= count; factor++) {
    let carry = 0;
    for (let i = 0; i < limbs.length || carry > 0; i++) {
      const product = (limbs[i] || 0) * factor + carry;
      limbs[i] = product % 1e7;
      carry = Math.floor(product / 1e7);
    }
  }
  return limbs.join("").split("").reduce((sum, digit) => sum + Number(digit), 0);
}

const memo = [0];
function collatzLength(value) {
  if (value === 1) return 1;
  if (value < memo.length && memo[value] !== undefined) return memo[value];
  return 1 + collatzLength(value % 2 === 0 ? value / 2 : 3 * value + 1);
}

const primes = sieve(n * 4000);
console.log(`primes ${primes.length}`);

let coprime = 0;
for (let a = 1; a <= n; a++) for (let b = a; b <= n; b += 3) if (gcd(a, b) === 1) coprime++;
console.log(`coprime pairs ${coprime}`);

const oneMod4 = primes.slice(1, n * 40).filter((p) => powerMod(p - 1, (p - 1) / 2, p) === 1);
console.log(`primes where -1 is a square ${oneMod4.length}`);
console.log(`prime partitions ${waysToPay(n * 8, primes.slice(0, n / 3))}`);
console.log(`digit sum of the factorial ${factorialDigitSum(n * 2)}`);

let longest = 0;
for (let value = 1; value < n * 200; value++) {
  memo[value] = collatzLength(value);
  if (memo[value] > longest) longest = memo[value];
}
console.log(`longest Collatz chain ${longest}`);
