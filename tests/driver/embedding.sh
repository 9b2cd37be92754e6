#!/usr/bin/env bash
# Checks what a build embeds, what it warns of and what it refuses: embedding.sh KILN
# shellcheck disable=SC2016,SC2317
kiln=$1
# shellcheck source=tests/driver/expect.sh
source "$(dirname "$0")/expect.sh"

# put FILE [LINE...]
put() {
  mkdir -p "$(dirname "$1")"
  printf '%s\n' "${@:2}" >"$1"
}

put app/src/main.js \
  'const path = require("path");' \
  'const pages = path.join(__dirname, "..", "pages");' \
  'const unused = () => [path.join(pages, "home.html"), `${__dirname}/../texts/${process.argv[2]}.txt`];' \
  'const anything = () => [path.join(__dirname, process.argv[2]), path.join(__dirname, ".."), "help.txt", "id_rsa"];' \
  'console.log(require("tool").word, require(process.argv[2]), process.argv[1] === __filename);'
for file in pages/home.html pages/other.html texts/{a.txt,b.md,.hidden.txt} extra/{deep/c.csv,d.csv,site.key} \
  .env src/{.env,id_rsa,stray.js,help.txt} node_modules/tool/{data/words.txt,data/words.map,.env,test/case.txt,unused.js} \
  node_modules/plain/{index.js,README.md} node_modules/unused/index.js; do
  put "app/$file" "// the contents of $file"
done
seq 5000 >app/node_modules/tool/data/numbers.txt
put app/node_modules/tool/index.js 'require("plain");' 'exports.word = __dirname.split("/").pop();'
put app/node_modules/tool/package.json '{"name": "tool"}'
put app/package.json '{"private": true}'
put app/toolchain.toml '[build]' 'assets = ["extra/**/*.csv", "extra"]'
put settings.js 'module.exports = `from disk, with ${require("tool").word}`;'

list() { "$kiln" build --verbose "$@" 2>&1 | awk -F'[ :]+' '/^ / { print $3, $4 }'; }
expect 0 'plain app/extra/d.csv
plain app/extra/deep/c.csv
bytecode app/node_modules/plain/index.js
compressed app/node_modules/tool/data/numbers.txt
plain app/node_modules/tool/data/words.txt
bytecode app/node_modules/tool/index.js
plain app/node_modules/tool/package.json
plain app/pages/home.html
plain app/src/help.txt
bytecode app/src/main.js
plain app/texts/a.txt' list app/src/main.js -o program
expect 0 "*d.csv: the asset 'extra/*tool/index.js: required at app/src/main.js:5:13*home.html: named at app/src/main.js:3:*" \
  "$kiln" build --verbose app/src/main.js -o program
expect 1 '' grep -F "$PWD" program
mkdir elsewhere
mv app elsewhere/
expect 0 '*' "$kiln" build elsewhere/app/src/main.js -o again
expect 0 '' cmp program again
rm -r elsewhere
expect 0 'tool from disk, with tool true' ./program "$PWD/settings.js"
expect 0 'tool from disk, with tool true' ./program ./settings
expect 1 "*/src/main.js:5*Tried $PWD/absent.json*Cannot find module './absent'*" ./program ./absent

put large/main.js "/* $(seq 300000) */" 'function fail() { null.x; }' 'console.log(`${fail}`);' 'fail();'
expect 0 '*' "$kiln" build large/main.js -o small
expect 1 '' grep -aF 'function fail' small
expect 1 'function fail() { null.x; }*at fail (*/main.js:300001:24)*' ./small

put writer/main.js 'const fs = require("fs");' 'const log = `${__dirname}/log.txt`;' \
  'fs.appendFileSync(log, "new");' 'console.log(fs.readFileSync(log, "utf8"));'
put writer/log.txt old
expect 0 '*' "$kiln" build writer/main.js -o writes
expect 0 new ./writes
expect 0 new cat log.txt

put suite/node_modules/runner/package.json '{"version": "1.0.0"}'
put suite/node_modules/runner/index.js 'exports.tests = [];'
put suite/node_modules/runner/cli.js 'require(process.argv[2]);' 'console.log(require(".").tests.length);'
put suite/test.js 'require("runner").tests.push(1);'
expect 0 '*' "$kiln" build suite/node_modules/runner/cli.js -o runner
expect 0 1 ./runner "$PWD/suite/test.js"
put suite/node_modules/runner/package.json '{"version": "2.0.0"}'
expect 0 0 ./runner "$PWD/suite/test.js"

put warns/main.js \
  'require("./absent");' \
  'try { require("optional"); } catch {}' \
  'const { createServer, request } = require("node:http");' \
  'const net = require("net");' \
  'createServer(net.connect, net.connect);' \
  'require("./fast.node");' \
  'require(`./${process.argv[2]}.js`);' \
  'console.log(`${__dirname}/.env`);' \
  'if (typeof WebAssembly) fetch("x");'
put warns/fast.node
put warns/.env
expect 0 "warns/main.js:1:1: warning: cannot find module './absent'; tried:
  warns/absent
  warns/absent.js
  warns/absent.json
  warns/absent.node
warns/main.js:6:1: warning: kiln does not support native addons: warns/fast.node
warns/main.js:7:1: warning: this computed path will be loaded from beside the executable, *
warns/main.js:8:13: warning: warns/.env looks like a secret, *
warns/main.js:5:1: warning: kiln does not support http.createServer
warns/main.js:5:18: warning: kiln does not support net.connect
warns/main.js:9:25: warning: kiln does not support fetch
warned: *" "$kiln" build warns/main.js -o warned

put bad/missing.mjs '// A comment.' 'import "absent";'
expect 1 "bad/missing.mjs:2:8: cannot find module 'absent'; tried:
  bad/node_modules/absent*" "$kiln" build bad/missing.mjs
expect 1 "*/bad/missing.mjs:2*Tried */bad/node_modules/absent*Cannot find package 'absent'*" "$kiln" run bad/missing.mjs
put bad/node_modules/broken/package.json '{' '  "main": oops' '}'
put bad/manifest.js 'require("broken");'
put bad/node_modules/broken/main.js
for command in run build; do
  expect 1 "*Invalid package config */broken/package.json:2:11: Unexpected token 'o'*" "$kiln" "$command" bad/manifest.js
  expect 1 "kiln: Invalid package config */broken/package.json:2:11: *" "$kiln" "$command" bad/node_modules/broken/main.js
  put bad/types.ts 'let a: number = 1;' 'enum Colour { Red }'
  expect 1 'bad/types.ts:2:1: SyntaxError: TypeScript enum is not supported*' "$kiln" "$command" bad/types.ts
  put bad/neither.js 'import "node:path";' 'let a = ;'
  expect 1 'bad/neither.js:2:9: SyntaxError: *' "$kiln" "$command" bad/neither.js
done
put bad/toolchain.toml '[build]' 'assets = ["*.png"]'
expect 1 "*bad/toolchain.toml:2:11: no file matches the asset '\*.png'" "$kiln" build bad/manifest.js
put bad/toolchain.toml '[build]' 'assets = "data"'
expect 1 "*bad/toolchain.toml:2:10: 'build.assets' must be a list of strings" "$kiln" build bad/manifest.js

# A program in several modules is compiled as a whole.
put split/area.cjs 'exports.SIDES = 4;' 'exports.area = (box) => box.width * box.height;'
put split/box.mjs 'export class Box { constructor(width) { this.width = width; this.height = 2; } }'
put split/all.mjs 'export * from "./box.mjs";'
put split/main.mjs 'import * as all from "./all.mjs";' 'import { area, SIDES } from "./area.cjs";' \
  'let total = 0;' 'for (let i = 0; i < 9999; i++) total += area(new all.Box(i % SIDES));' 'console.log(total);'
expect 0 '*' "$kiln" build split/main.mjs -o whole
expect 0 $'29994\n*aot: * 1 entries, 0 deopts*jit: 0 functions*' env KILN_OPTIONS=--stats ./whole
"$kiln" build split/main.mjs --emit=ir >whole.ir
expect 1 '' grep -e Allocate -e GetAnyProperty -e CallGeneric whole.ir

exit $((failures > 0))
