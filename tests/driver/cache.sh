#!/usr/bin/env bash
# Checks the cache of compiled objects: cache.sh KILN
kiln=$1
here=$(dirname "$(realpath "$0")")
# shellcheck source=tests/driver/expect.sh
source "$here/expect.sh"
export XDG_CACHE_HOME=$PWD/cache

# Each function is large enough for an object of its own.
write_program() {
  echo "$1"
  for n in {1..4}; do
    echo "function work$n(list) { let sum = 0; for (const point of list) {"
    for step in {1..40}; do echo "sum = (sum + Math.floor(point.x * $n.$step) + list[$step % 2].y) % 9973;"; done
    echo "} if (process.argv[2]) list[$n].x; return sum; }"
  done
  echo 'const list = [{ x: 1, y: 2 }, { x: 3, y: 4 }];'
  echo 'console.log(first(list), work1(list), work2(list), work3(list), work4(list));'
}
write_program 'function first(list) { let n = 0; for (const point of list) n += point.x; return n; }' >main.js
printed=$("$kiln" run main.js)

expect 0 '*objects: 0 from the cache, [1-9]* compiled*' "$kiln" build -v main.js -o cold
expect 0 '*objects: [1-9]* from the cache, 0 compiled*' "$kiln" build -v main.js -o warm
expect 0 '' cmp cold warm
expect 0 "$printed" ./warm
expect 0 '*objects: 0 from the cache*' "$kiln" build -v main.js -O1
expect 0 '*objects: 0 from the cache*' "$kiln" build -v main.js --cpu x86-64-v3

# Another build of the compiler may make other code of the same bitcode.
mkdir bin
cp "$kiln" bin
cp -r "$(dirname "$kiln")/../lib" .
expect 0 '*from the cache, 0 compiled*' bin/kiln build -v main.js
objcopy --dump-section .note.gnu.build-id=id lib/kiln/kiln-build
{ head -c -5 id && printf other; } >other-id
objcopy --update-section .note.gnu.build-id=other-id lib/kiln/kiln-build
expect 0 '*objects: 0 from the cache*' bin/kiln build -v main.js

# The edit shifts every site, function, variable and cell after it.
write_program 'let count = 0; function note() { count++; }
function first(list) { let n = 0; for (const point of list) { note(); n += Math.abs(point.x); } return n; }' >edited.js
expect 0 '*objects: [2-9] from the cache, [12] compiled*' "$kiln" build -v edited.js
expect 0 "$printed" ./edited
expect 0 "$printed" env KILN_OPTIONS=--stress-deopt ./edited
expect 1 '*at work2 (*edited.js:86:*' ./edited throws
expect 0 '*' env XDG_CACHE_HOME="$PWD/other" "$kiln" build edited.js -o fresh
expect 0 '' cmp edited fresh

for file in cache/kiln/llvmcache-*; do truncate -s -100 "$file"; done
for n in 1 2 3; do "$kiln" build main.js -o "together$n" 2>/dev/null & done
wait
for n in 1 2 3; do expect 0 '' cmp cold "together$n"; done
expect 0 '*from the cache, 0 compiled*' "$kiln" build -v main.js

expect 0 '*' env XDG_CACHE_HOME="$PWD/main.js" "$kiln" build main.js -o homeless
expect 0 '' cmp cold homeless

printf '[build]\ncache-size = 0\n' >toolchain.toml
expect 0 '*objects: 0 from the cache*' "$kiln" build -v main.js
printf '[build]\ncache-size = 1\n' >toolchain.toml
head -c 2000000 /dev/zero >cache/kiln/llvmcache-old
touch -d '1 hour ago' cache/kiln/llvmcache-old
expect 0 '*' "$kiln" build main.js -O3
expect 1 '' test -e cache/kiln/llvmcache-old
expect 0 '*from the cache, 0 compiled*' "$kiln" build -v main.js -O3

exit $((failures != 0))
