#!/usr/bin/env bash
# Checks that collections are spread out and complete, and what they free: collector.sh KILN
kiln=$1
here=$(dirname "$(realpath "$0")")
# shellcheck source=tests/driver/expect.sh
source "$here/expect.sh"

marking=$here/../js/runtime/marking
for tier in --no-jit --stress-jit; do
  expect 0 "$(cat "$marking.out")" \
    env KILN_OPTIONS="--stress-gc --verify-heap $tier" "$kiln" run "$marking.js"
done

expect 0 '*?gc? marking: *?gc? marking: *?gc? full: *?gc? sweeping: *' \
  env KILN_OPTIONS='--stress-gc --trace-gc' "$kiln" run "$marking.js"

# A heap that is large enough to be marked on another thread.
expect 0 462006 env KILN_OPTIONS='--verify-heap --max-nursery=1' "$kiln" run "$here/../js/runtime/racing-marker.js" 300

# A unit keeps its template objects, so they show whether it has been freed.
cat >units.js <<'JS'
function evaluate(rounds) {
  const made = new Function("rounds", `class A { constructor(x) { this.x = x; } get() { return this.x; } }
    let sum = 0; for (let i = 0; i < rounds; i++) sum += new A(i).get();
    return [((strings) => strings)\`${rounds}\`, () => sum, new Error()];`);
  const [template, closure, error] = made(rounds);
  return { watch: new WeakRef(template), closure, error };
}
const runs = Array.from({ length: 30 }, (_, i) => evaluate(i % 2 ? 5000 + i : i));
runs.forEach((run, i) => {
  if (i !== 3) run.closure = null;
  if (i !== 4) run.error = null;
});
setTimeout(() => {
  // Waits for the compiler, which holds on to what it is compiling.
  $kiln.tierOf(evaluate);
  for (let i = 0; i < 3; i++) $kiln.gc();
  evaluate(1);
  const alive = runs.flatMap((run, i) => (run.watch.deref() ? [i] : []));
  // A stale word on the stack may keep one or two more.
  console.log(alive.includes(3), alive.includes(4), alive.length < 6, runs[3].closure(), runs[4].error.stack.includes("anonymous"));
});
JS
for tier in --no-jit --stress-jit ''; do
  expect 0 'true true true 12512503 true' \
    env KILN_OPTIONS="--test-intrinsics --verify-heap $tier" "$kiln" run units.js
done

exit $((failures > 0))
