// kiln build examples/hello.js -o hello && ./hello 5000000
const limit = Number(process.argv[2] ?? 1000000);

function countPrimes(below) {
  const isComposite = new Uint8Array(below);
  let count = 0;
  for (let i = 2; i < below; i++) {
    if (isComposite[i]) continue;
    count++;
    for (let j = i * i; j < below; j += i) isComposite[j] = 1;
  }
  return count;
}

console.log(`Hello! There are ${countPrimes(limit)} primes below ${limit}.`);
