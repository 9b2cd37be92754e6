#!/usr/bin/env bash
# Files as people save them work like clean ones, or give an error that names the cause:
# encodings.sh KILN
kiln=$1
# shellcheck source=tests/driver/expect.sh
source "$(dirname "$(realpath "$0")")/expect.sh"

with_mark() { printf '\xef\xbb\xbf' && cat; }
with_crlf() { sed 's/$/\r/'; }
in_encoding() { iconv -f UTF-8 -t "$1"; }

cat >clean.js <<'JS'
#!/usr/bin/env node
const text = `é
`;
console.log(JSON.stringify(text), new Error().stack.match(/:\d+:\d+/)[0]);
JS
with_mark <clean.js | with_crlf >windows.js
tr '\n' '\r' <clean.js >mac.js
for file in clean.js windows.js mac.js; do
  expect 0 '"é\\n" :4:35' "$kiln" run $file
done
expect 0 'windows: *' "$kiln" build windows.js
expect 0 '"é\\n" :4:35' ./windows

for encoding in UTF-16 UTF-16LE UTF-16BE; do
  in_encoding $encoding <clean.js | tee wide.ts >wide.js
  for file in wide.js wide.ts; do
    expect 1 "$file:1:*: The file is UTF-16; save it as UTF-8*" "$kiln" run $file
  done
done
echo 'require("./wide.js");' >importer.js
expect 1 '*wide.js:1*The file is UTF-16*' "$kiln" run importer.js
expect 1 'wide.js:1:*The file is UTF-16*' "$kiln" build importer.js

# As in Node, Latin-1 is harmless in a comment and becomes U+FFFD in a string.
echo 'let café;' | in_encoding LATIN1 >name.js
expect 1 'name.js:1:8: SyntaxError: The file is not UTF-8*' "$kiln" run name.js
echo 'console.log(1); // café' | in_encoding LATIN1 >comment.js
expect 0 'comment: *' "$kiln" build comment.js
echo 'console.log(escape("café"));' | in_encoding LATIN1 >string.js
expect 0 'string.js:1:24: warning: The file is not UTF-8*' "$kiln" build string.js
expect 0 'caf%uFFFD' ./string

mkdir 'réglages x'
cd 'réglages x' || exit
echo 'console.log(require("v8").getHeapStatistics().heap_size_limit / 2 ** 20);' >main.js
settings() { printf '# é\n[heap]\nmax-size = 33\n'; }
settings | with_mark | with_crlf >toolchain.toml
expect 0 33 "$kiln" run main.js
settings | in_encoding UTF-16 >toolchain.toml
expect 1 '*toolchain.toml:1:1: The file is UTF-16; save it as UTF-8' "$kiln" run main.js
settings | in_encoding LATIN1 >toolchain.toml
expect 1 '*toolchain.toml:1:*invalid utf-8*' "$kiln" run main.js

exit $((failures > 0))
