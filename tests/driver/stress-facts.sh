#!/usr/bin/env bash
# Wrong predictions change the code and never the output: stress-facts.sh KILN
kiln=$1
tests=$(dirname "$(realpath "$0")")
# shellcheck source=tests/driver/expect.sh
source "$tests/expect.sh"

program=$tests/../js/programs/objects.js
"$kiln" build --emit=facts "$program" -o plain.txt
for name in first again; do
  "$kiln" build --emit=facts --stress-facts=1 "$program" -o $name.txt
done
expect 0 '' cmp first.txt again.txt
expect 1 '*differ*' cmp first.txt plain.txt

expect 0 '*VerifyRange*VerifyType*' "$kiln" build --emit=ir --verify-types "$program"

seed=0
for name in programs/{objects,idioms,numerics} optimizer/{rebinding,shared-constructors}; do
  expect 0 'main: *' "$kiln" build --verify-ir --verify-types --stress-facts=$((++seed)) \
    "$tests/../js/$name.js" -o main
  for options in --no-jit '--stress-jit --verify-ir --verify-types'; do
    expect 0 '' env KILN_OPTIONS="$options" "$tests/../expect-output" "$tests/../js/$name.out" ./main
  done
done

# These seeds give a spread a case that has no layout.
for seed in 18 30; do
  expect 0 'main: *' "$kiln" build --stress-facts=$seed "$tests/../js/optimizer/spreads.js" -o main
  expect 0 '' "$tests/../expect-output" "$tests/../js/optimizer/spreads.out" ./main
done

exit $((failures > 0))
