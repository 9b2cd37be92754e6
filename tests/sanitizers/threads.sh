#!/usr/bin/env bash
# Runs the JavaScript tests with the JIT's thread kept busy, for ThreadSanitizer: threads.sh KILN
set -uo pipefail
kiln=$(realpath "$1")
tests=$(dirname "$(dirname "$(realpath "$0")")")
# --stress-jit would compile on the main thread.
export KILN_OPTIONS='--test-intrinsics --baseline-threshold=2 --jit-threshold=10' TZ=UTC
runs=0
failures=0
for program in "$tests"/sanitizers/churn.js "$tests"/js/{optimizer,speculation,programs,regexp,language}/*.js; do
  [[ -f ${program%.js}.out ]] || continue
  ((++runs))
  if ! "$tests/expect-output" "${program%.js}.out" "$kiln" run "$program"; then
    echo "FAILED: $program"
    ((++failures))
  fi
done
# The collector's thread.
((++runs))
if ! KILN_OPTIONS=--stress-gc "$tests/expect-output" "$tests/js/runtime/racing-marker.out" \
  "$kiln" run "$tests/js/runtime/racing-marker.js"; then
  echo "FAILED: racing-marker.js"
  ((++failures))
fi
echo "$runs programs: $failures failed"
exit $((runs == 0 || failures > 0))
