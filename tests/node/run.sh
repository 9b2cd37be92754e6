#!/usr/bin/env bash
# Runs NAME.js of this folder, and then builds it and runs that. Both must print NAME.out, which
# `node NAME.js >NAME.out` writes with Node 26: run.sh KILN NAME
set -euo pipefail
kiln=$1
name=$2
cd "$(dirname "$(realpath "$0")")"
expect=(../expect-output "$name.out")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export TZ=UTC
unset FORCE_COLOR LANG LC_ALL LC_MESSAGES

"${expect[@]}" "$kiln" run "$name.js"
KILN_OPTIONS='--stress-gc --stress-jit' "${expect[@]}" "$kiln" run "$name.js"
"$kiln" build "$name.js" -o "$work/program"
"${expect[@]}" "$work/program"
