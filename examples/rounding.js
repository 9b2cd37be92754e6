// Built code and the JIT in one program. The build compiles `total` on the assumption that
// Math.round is the builtin. A rule that arrives as text replaces it, so the built code deoptimizes
// and the JIT compiles `total` again. KILN_OPTIONS="--trace-deopt --trace-opt" shows both.
const rule = process.argv[2] ?? "Math.round = (cents) => Math.floor(cents / 5) * 5";

function total(prices) {
  let cents = 0;
  for (let i = 0; i < prices.length; i++) cents += Math.round(prices[i] * 1.19);
  return cents;
}

function report(label, prices) {
  let cents = 0;
  for (let round = 0; round < 50_000; round++) cents = total(prices);
  console.log(`${label}: ${cents}`);
}

const prices = Int32Array.from({ length: 500 }, (_, i) => 99 + i);
report("to the cent", prices);
(0, eval)(rule);
report("by the rule", prices);
