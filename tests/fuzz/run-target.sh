#!/usr/bin/env bash
# Runs one libFuzzer target of a sanitizer build: run-target.sh BUILD TARGET [LIBFUZZER OPTIONS...]
# Its corpus, and any input that fails, stay in BUILD/fuzz/TARGET.
set -euo pipefail
build=$(realpath "$1")
target=$2
tests=$(dirname "$(dirname "$(realpath "$0")")")
mkdir -p "$build/fuzz/$target/corpus"
cd "$build/fuzz/$target"

max_length=256
case $target in
source)
  max_length=1024
  cp "$tests"/frontend/golden/*js "$tests"/js/runtime/*.js "$tests"/check/cases/*.js \
    "$tests"/modules/typescript/*ts corpus
  ;;
profile)
  max_length=16384
  KILN_OPTIONS=--profile-out=corpus/seed "$build/bin/kiln" run "$tests/fuzz/seeds/profiled.js"
  ;;
*) split --lines=1 "$tests/fuzz/seeds/$target.txt" corpus/seed- ;;
esac
exec "$build/bin/fuzz-$target" -max_len=$max_length -timeout=60 -print_final_stats=1 "${@:3}" corpus
