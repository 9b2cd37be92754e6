#!/usr/bin/env bash
# Runs the JavaScript tests with the JIT's thread kept busy, for ThreadSanitizer: threads.sh KILN
set -uo pipefail
kiln=$(realpath "$1")
tests=$(dirname "$(dirname "$(realpath "$0")")")
# --stress-jit would compile on the main thread.
export KILN_OPTIONS='--test-intrinsics --baseline-threshold=2 --jit-threshold=10' TZ=UTC
runs=0
failures=0
check() {
  ((++runs))
  if ! "$tests/expect-output" "${1%.js}.out" "$kiln" run "$1"; then
    echo "FAILED: $1"
    ((++failures))
  fi
}
for program in "$tests"/sanitizers/churn.js "$tests"/js/{optimizer,speculation,programs,regexp,language}/*.js; do
  [[ ! -f ${program%.js}.out ]] || check "$program"
done
# The collector's thread.
if (($(nproc) < 2)); then
  echo "FAILED: the collector starts its thread only where there is a second core"
  ((++failures))
fi
KILN_OPTIONS+=' --stress-gc'
for name in racing-marker marking eval-lazy strings; do
  check "$tests/js/runtime/$name.js"
done
echo "$runs programs: $failures failed"
exit $((runs == 0 || failures > 0))
