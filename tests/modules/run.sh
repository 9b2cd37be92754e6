#!/usr/bin/env bash
# Runs the program in FOLDER, then builds it and runs that with the sources gone. Both must print
# FOLDER/expected.txt, which is what Node 26 prints: run.sh KILN FOLDER
set -euo pipefail
kiln=$1
expect=("$(dirname "$(realpath "$0")")/../expect-output" "$(realpath "$2")/expected.txt")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -a "$2" "$work/sources"
cd "$work"

"${expect[@]}" "$kiln" run sources/main.*
KILN_OPTIONS='--stress-gc --stress-jit' "${expect[@]}" "$kiln" run sources/main.*
"$kiln" build --verify-ir sources/main.* -o program
rm -r sources
"${expect[@]}" ./program
KILN_OPTIONS='--stress-gc --no-jit' "${expect[@]}" ./program
