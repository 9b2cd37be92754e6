#!/usr/bin/env bash
# What the tests of the command line start with. It moves to an empty folder.
set -uo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit
failures=0

# expect CODE PATTERN COMMAND...: the command exits with CODE, and its output matches the glob.
expect() {
  local code=$1 pattern=$2 output status
  shift 2
  output=$("$@" 2>&1)
  status=$?
  # shellcheck disable=SC2053
  if ((status != code)) || [[ $output != $pattern ]]; then
    printf 'FAILED: %s\n  exit code %d, output:\n%s\n  expected %d and:\n%s\n' "$*" "$status" "$output" "$code" "$pattern"
    ((++failures))
  fi
}
