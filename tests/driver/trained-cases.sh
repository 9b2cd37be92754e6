#!/usr/bin/env bash
# Builds each NAME.js from its own profile, and compares its output with NAME.out:
# trained-cases.sh KILN FILE...
kiln=$1
shift
here=$(dirname "$(realpath "$0")")
# shellcheck source=tests/driver/expect.sh
source "$here/expect.sh"

for program in "$@"; do
  expect 0 '*' "$kiln" build "$program" -o trained --train --compile-all --verify-ir
  for options in '' --stress-deopt --stress-gc; do
    expect 0 '' env KILN_OPTIONS="$options" "$here/../expect-output" "${program%.*}.out" ./trained
  done
done

exit $((failures != 0))
