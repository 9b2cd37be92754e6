#!/usr/bin/env bash
# Checks the JIT's tiers, its traces and how it copes with a hostile system: jit.sh KILN
kiln=$1
here=$(dirname "$(realpath "$0")")
# shellcheck source=tests/driver/expect.sh
source "$here/expect.sh"

expect 0 'done' env KILN_OPTIONS=--test-intrinsics "$kiln" run "$here/tiers.js"
echo "console.log(typeof \$kiln);" >hidden.js
expect 0 'undefined' "$kiln" run hidden.js

echo 'const read = (o) => o.x; for (const key of "abcde") read({ [key]: 0, x: 1 });' >caches.js
expect 0 '*?ic? read (*caches.js:1:23): .x is monomorphic (own field)*polymorphic, 4 shapes*.x is megamorphic*' \
  env KILN_OPTIONS=--trace-ic "$kiln" run caches.js

cat >built.js <<'JS'
function total(list) {
  let sum = 0;
  for (let i = 0; i < list.length; i++) sum += list[i];
  return sum;
}
const list = [1, 2, 3];
if (process.argv[2]) (0, eval)("Array.prototype.push = function () { this[3] = '!'; }");
list.push(4);
let last;
for (let i = 0; i < 99; i++) last = total(list);
console.log(last);
JS
expect 0 '*' "$kiln" build built.js
expect 0 '10' env KILN_OPTIONS='--stress-jit --trace-deopt' ./built
expect 0 '*?deopt? total *?baseline? total *?opt? total *6!' env KILN_OPTIONS='--stress-jit --trace-opt --trace-deopt' ./built change

# Inference knows nothing of `point`, but enough of the rest to compile the loop.
cat >generic.js <<'JS'
const point = JSON.parse('{"x": 3}');
let hash = 0;
for (let i = 0; i < 99999; i++) hash = (((hash << 1) ^ (i >> 2) ^ (i << 3) ^ (i & 7)) + i * 2 + (point.x | 0)) & 65535;
console.log(hash);
JS
expect 0 '*' "$kiln" build generic.js
expect 0 '*?deopt? *: hot on generic paths*?opt? *' env KILN_OPTIONS='--stress-jit --trace-opt --trace-deopt' ./generic
expect 0 '[0-9]*' env KILN_OPTIONS='--no-jit --trace-deopt' ./generic

# Each type retires the code that was compiled for the one before.
cat >churn.js <<'JS'
for (let i = 0; i < 40; i++) {
  const add = new Function("a", `return a + ${i}`);
  for (const value of [1, "a", 0.5]) for (let call = 0; call < 60; call++) Reflect.apply(add, null, [value]);
}
JS
expect 0 '*not counting * compilations that were retired and freed*' env KILN_OPTIONS='--stress-jit --stats' "$kiln" run churn.js

cat >mapped.js <<'JS'
let sum = 0;
for (let i = 0; i < 1e6; i++) sum += i;
const rights = require("fs").readFileSync("/proc/self/maps", "utf8").split("\n").map((line) => line.split(" ")[1]);
console.log(sum, rights.includes("r-xs"), rights.some((flags) => /wx/.test(flags)));
JS
expect 0 '499999500000 true false' env KILN_OPTIONS=--stress-jit "$kiln" run mapped.js
# There is room for the heap, but not for the JIT's code or for its thread's stack.
# shellcheck disable=SC2016
expect 0 '499999500000 false false' bash -c 'ulimit -v 400000; KILN_OPTIONS=--max-heap=64 "$0" run mapped.js' "$kiln"
# shellcheck disable=SC2016
expect 0 '499999500000 true false' bash -c 'ulimit -v 3000000 -s 4000000; KILN_OPTIONS=--max-heap=64 "$0" run mapped.js' "$kiln"

# A function past the optimizer's limit, and an exit while a smaller one is being compiled.
cat >large.js <<'JS'
const make = (lines) => new Function("x", "x = (x * 3 + 1) | 0;".repeat(lines) + "return x;");
const huge = make(4000);
for (let i = 0; i < 3000; i++) if (Reflect.apply(huge, null, [i]) && i % 100 === 0) $kiln.tierOf(huge);
console.log($kiln.tierOf(huge));
const large = make(2000);
for (let i = 0; i < 99; i++) large(i);
$kiln.tierOf(large);
for (let i = 0; i < 700; i++) large(i);
process.exit(3);
JS
expect 3 'baseline' env KILN_OPTIONS=--test-intrinsics "$kiln" run large.js

exit $((failures > 0))
