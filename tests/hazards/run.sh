#!/usr/bin/env bash
# Checks that kiln-find-hazards reports just the lines marked `// hazard: RULE`. Usage: run.sh TOOL
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"

expected=$(grep -n '// hazard: ' ./*.cc | sed -E 's,^\./([^:]*:[0-9]+):.*// hazard: ,\1 ,' | sort)
status=0
report=$("$1" ./*.cc -- -std=c++20 -I../..) || status=$?
# The runtime's headers are reported too, since their trace hooks are not among these units.
found=$(sed -nE 's,^.*/([a-z-]*\.cc:[0-9]+): error: .*\[(.*)\]$,\1 \2,p' <<<"$report" | sort -u)
diff <(echo "$expected") <(echo "$found")
((status == 1))
