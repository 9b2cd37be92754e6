#!/usr/bin/env bash
# Checks that past each limit comes an error or a message, never a signal: limits.sh KILN
kiln=$1
tests=$(dirname "$(realpath "$0")")
# shellcheck source=tests/driver/expect.sh
source "$tests/expect.sh"

# within FLAG KILOBYTES COMMAND...: runs the command under that ulimit.
# shellcheck disable=SC2317
within() (ulimit "$1" "$2" && exec "${@:3}")

cat >caught.js <<'JS'
const nest = (open, inner, close) => open.repeat(1e5) + inner + close.repeat(1e5);
const deep = (wrap) => Array(1e5).fill().reduce(wrap, []);
const check = (expected, ...attempts) => {
  for (const attempt of attempts) {
    let outcome = "no error";
    try { attempt(); } catch (error) { outcome = String(error); }
    if (!expected.test(outcome)) console.log(`${attempt}: ${outcome.slice(0, 80)}`);
  }
};
check(/^RangeError: Maximum call stack size exceeded$/,
  function recurse() { return recurse() + 1; },
  () => (function* inner() { yield* inner(); })().next(),
  () => deep((inner) => new Proxy(inner, {})).x,
  () => eval(nest("(", "1", ")")),
  () => eval(nest("{", "", "}")),
  () => eval(nest("() => ", "1", "")),
  () => JSON.parse(nest("[[[", "", "]]]")),
  () => JSON.stringify(deep((inner) => [inner])),
  () => deep((inner) => [inner]).flat(Infinity),
  () => Math.max.apply(null, Array(500001)));
check(/^SyntaxError: .*Stack overflow$/, () => new RegExp(nest("(?:", "a", ")*")));
check(/^SyntaxError/,
  () => new RegExp("()".repeat(32768)),
  () => new Function(Array(32768).fill("a").join(), ""));
check(/^RangeError: Invalid string length$/,
  () => "x".repeat(2 ** 29 - 23),
  () => { for (let text = "x"; ; ) text += text; });
check(/^RangeError: Invalid array length$/, () => Array(2 ** 32), () => Array(2 ** 32 - 1).push(0));
check(/^RangeError: Maximum BigInt size exceeded$/, () => 1n << (2n ** 30n), () => 3n ** (2n ** 40n));
check(/^RangeError: Array buffer allocation failed$/, () => new ArrayBuffer(2 ** 50));
console.log(Math.max.apply(null, Array(500000).fill(7)));
JS
cat >main.js <<'JS'
const tasks = {
  caught: () => require("./caught.js"),
  limit: () => console.log(require("v8").getHeapStatistics().heap_size_limit / 2 ** 20),
  index() {
    const bytes = new Uint8Array(2 ** 32 + 8);
    bytes[2 ** 32 + 3] = 5;
    console.log(bytes[3], bytes.at(-5), bytes["4294967299"], bytes[2 ** 32 + 3.5], 2 ** 32 + 8 in bytes);
  },
  elements() {
    const list = [];
    while (list.length <= 2 ** 26) list.push(1.5);
    list[2 ** 28] = 1.5;
  },
  fill() { for (let list; ; ) list = [list, new Uint8Array(4000)]; },
};
tasks[process.argv[2]]();
JS
expect 0 '*' "$kiln" build main.js -o main
check_program() {
  expect 0 7 "$@" caught
  expect 0 7 within -s 64 "$@" caught
  expect 0 7 within -s 128 env KILN_OPTIONS='--baseline-threshold=1 --jit-threshold=2' "$@" caught
  expect 0 7 within -t 10 "$@" caught
  expect 0 7 within -v 409600 "$@" caught
  expect 0 '0 5 5 undefined false' env KILN_OPTIONS=--max-heap=4200 "$@" index
  expect 0 200 within -v 409600 "$@" limit
  expect 0 20 env KILN_OPTIONS=--max-heap=20 "$@" limit
  expect 134 'kiln: out of memory: *' within -v 204800 "$@" fill
  expect 134 '?gc? young: *.??? ms, * -> * bytes*?gc? full: *kiln: out of memory: *' \
    env KILN_OPTIONS='--trace-gc --max-heap=20' "$@" fill
}
check_program "$kiln" run main.js
check_program ./main
expect 134 'kiln: out of memory: an array has too many elements' ./main elements

expect 0 '32768 true' "$kiln" run "$tests/chosen-keys.js"

head -c 1000000 /dev/zero | tr '\0' '[' >nested.js
expect 1 '*nested.js:1:*RangeError*' "$kiln" run nested.js
expect 1 '*nested.js:1:*RangeError*' within -s 256 "$kiln" run nested.js
expect 1 '*nested.js:1:*RangeError*' within -s 256 "$kiln" build nested.js

# Memory outside the heap runs out too.
echo 'eval("[" + "[1],".repeat(5e6) + "]");' >large.js
expect 134 'kiln: out of memory: *' within -v 204800 "$kiln" run large.js

# No thread can start, since its stack would be larger than the address space.
echo 'for (let i = 0; i < 9; i++) console.log(i);' >loop.js
expect 1 'kiln: the system refused *' \
  within -v 3000000 bash -c 'ulimit -s 4000000; exec "$@"' - "$kiln" build --compile-all loop.js

exit $((failures > 0))
