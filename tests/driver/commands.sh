#!/usr/bin/env bash
# Checks the command line as a user meets it: commands.sh KILN
kiln=$1
# shellcheck source=tests/driver/expect.sh
source "$(dirname "$0")/expect.sh"

echo 'console.log(process.argv.slice(2).join("|"));' >args.js
expect 0 'args: * functions native, * as bytecode, * MB, * s' "$kiln" build args.js
expect 0 '--help|-o|a b|--' ./args --help -o 'a b' --
expect 0 '--help|-o|a b|--' "$kiln" run args.js --help -o 'a b' --
expect 1 '' sh -c "ldd args | grep -v -e libc.so -e libm.so -e ld-linux -e vdso"

mkdir 'mon dossier é'
printf '\xef\xbb\xbf#!/usr/bin/env node\r\nlet s = 0;\r\nfor (let i = 0; i < 9; i++) s += i;\r\nconsole.log("é", s);\r\n' >'mon dossier é/a b.js'
expect 0 '*' "$kiln" build 'mon dossier é/a b.js' -o 'mon dossier é/out é'
expect 0 'é 36' 'mon dossier é/out é'

cat >sum.js <<'JS'
function sum(values) {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i];
  return total;
}
const values = [1, 2, 3];
console.log(sum(values));
(0, eval)("(list) => list.push('!')")(process.argv[2] ? values : []);
console.log(sum(values));
JS
expect 0 '*' "$kiln" build sum.js -o sum
expect 0 '*' "$kiln" build sum.js -o again
expect 0 '' cmp sum again
expect 0 $'6\n6!' ./sum change
expect 0 '*aot: 1 functions, 2 entries, 0 deopts*sum (*/sum.js:1:*' env KILN_OPTIONS='--stats --no-jit' ./sum
expect 2 "*unknown option '--fast'*" env KILN_OPTIONS=--fast ./sum
expect 0 '*GetKeyed*' "$kiln" build sum.js --emit=bytecode
expect 0 'function js.sum.*' "$kiln" build sum.js --emit=ir
expect 0 '*define*js.sum.*' "$kiln" build sum.js --emit=llvm
expect 0 '*js.sum.*ret*' "$kiln" build sum.js --emit=asm
expect 0 '*' "$kiln" build sum.js --emit=obj
expect 0 '?ELF' head -c 4 sum.o

printf 'function twice(n) {\n  for (let i = 0; i < 2; i++) n += i;\n  return n %% (n - n);\n}\nconsole.log(twice(process.argv.length));\n' >deopt.js
expect 0 '*' "$kiln" build deopt.js
expect 0 '?deopt? twice (*/deopt.js:3:*): division by zero*NaN' env KILN_OPTIONS=--trace-deopt ./deopt

echo 'const net = require("node:net"); console.log("loaded"); net.createServer();' >modules.js
expect 1 'loaded*Error*: kiln does not support net.createServer*' "$kiln" run modules.js

echo 'function step(x) { return x + 1; } let x = 0; for (let i = 0; i < 99; i++) x = step(x);' >hot.js
expect 0 '*?opt? <top level> (*hot.js:1:*): * ms' env KILN_OPTIONS='--stress-jit --trace-opt' "$kiln" run hot.js
expect 0 '' env KILN_OPTIONS='--stress-jit --trace-opt --no-jit' "$kiln" run hot.js
# shellcheck disable=SC2016
expect 0 '*[0-9a-f] [0-9a-f]* js._top_level_.loop0*' bash -c \
  'KILN_OPTIONS="--stress-jit --perf-map" "$0" run hot.js & wait; cat "/tmp/perf-$!.map" && rm "/tmp/perf-$!.map"' "$kiln"

# Only the pattern that is hot and no literal is left to the JIT of an executable.
echo 'const made = new RegExp("b+"); for (let i = 0; i < 9999; i++) /a+/.test("a") && made.test("b"); new RegExp("c+").test("c");' >patterns.js
expect 0 '*' "$kiln" build patterns.js
expect 0 '/b+/' sh -c "KILN_OPTIONS=--trace-opt ./patterns 2>&1 | grep -o '/.+/'"
expect 0 '' env KILN_OPTIONS='--trace-opt --no-jit' ./patterns

mkdir -p app/bin app/lib
echo 'import { twice } from "../lib/twice.mjs"; import data from "./data.json" with { type: "json" }; console.log(twice(data.word));' >app/bin/main.mjs
echo 'import "../bin/main.mjs"; export const twice = (text) => text + text;' >app/lib/twice.mjs
printf '{"word": "é\\""}\n' >app/bin/data.json
expect 0 '*' "$kiln" build app/bin/main.mjs -o bundled
rm app/lib/twice.mjs
expect 1 "app/bin/main.mjs:1:*: cannot find module '../lib/twice.mjs'; tried:*" "$kiln" build app/bin/main.mjs -o bundled
rm -r app
expect 0 'é"é"' ./bundled
echo 'import("./" + "plugin.mjs").then((plugin) => console.log(plugin.name));' >host.js
echo 'export const name = "beside";' >'mon dossier é/plugin.mjs'
expect 0 '*' "$kiln" build host.js -o 'mon dossier é/host'
expect 0 beside 'mon dossier é/host'

printf 'let a = 1;\nlet b = a +;\n' >syntax.js
echo old >kept
syntax_error=$'*syntax.js:2:12: SyntaxError: *\nlet b = a +;\n           ^'
expect 1 "$syntax_error" "$kiln" run syntax.js
expect 1 "$syntax_error" "$kiln" build syntax.js -o kept
expect 0 old cat kept

cat >throws.js <<'JS'
function inner(i) { if (i === 5) throw new RangeError("too far"); }
function outer() { for (let i = 0; i < 9; i++) inner(i); }
for (let round = 0; round < 2; round++) outer();
JS
stack=$'*RangeError: too far\n    at inner (*throws.js:1:40)\n    at outer (*throws.js:2:48)\n    at *throws.js:3:41)*'
expect 0 '*' "$kiln" build throws.js
expect 1 "$stack" ./throws
expect 1 "$stack" "$kiln" run throws.js

expect 1 "kiln: cannot read 'missing.js': No such file or directory" "$kiln" run missing.js
expect 1 "kiln: cannot read 'missing.js': No such file or directory" "$kiln" build missing.js
expect 1 "kiln: cannot read '.': Is a directory" "$kiln" build . -o out
expect 1 "kiln: cannot write 'no/out': No such file or directory" "$kiln" build args.js -o no/out
expect 1 "kiln: cannot write 'mon dossier é': Is a directory" "$kiln" build args.js -o 'mon dossier é'
ln -s args.js alias
for target in args.js alias sum.js; do
  expect 1 "kiln: cannot write '$target': it is a source file" "$kiln" build args.js -o "$target"
done
expect 0 'console.log*' cat args.js
expect 2 '*--emit*' "$kiln" build args.js --emit=wasm
expect 1 "*'z80' is not an x86-64 processor*" "$kiln" build args.js --cpu z80

mkdir -p project/src
cp sum.js project/src
printf '[build]\naot-budget = 0\ncpu = "z80"\n' >project/toolchain.toml
expect 0 'sum: 0 functions native*' "$kiln" build project/src/sum.js --cpu x86-64-v2
printf '[build]\n\nspeed = 3\n' >project/toolchain.toml
expect 1 "*project/toolchain.toml:3:1: unknown key 'build.speed'" "$kiln" build project/src/sum.js
printf '[heap]\nmax-size = "big"\n' >project/toolchain.toml
expect 1 "*project/toolchain.toml:2:12: 'heap.max-size' must be an integer*" "$kiln" run project/src/sum.js
printf '[heap\n' >project/toolchain.toml
expect 1 '*project/toolchain.toml:1:*' "$kiln" build project/src/sum.js

exit $((failures > 0))
