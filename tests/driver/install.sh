#!/usr/bin/env bash
# Installs kiln, moves it, and checks what it builds from there: install.sh BUILD_FOLDER
build=$1
# shellcheck source=tests/driver/expect.sh
source "$(dirname "$0")/expect.sh"

expect 0 '*' cmake --install "$build" --prefix "$work/first"
mv first 'moved é'
tree="$work/moved é"
for file in man/man1/kiln.1 bash-completion/completions/kiln doc/kiln/copyright doc/kiln/docs/commands.md; do
  expect 0 '' test -s "$tree/share/$file"
done
expect 0 "*libLLVM* => $tree/lib/kiln/*libz3* => $tree/lib/kiln/*" ldd "$tree/lib/kiln/kiln-build"
ln -s "$tree/bin/kiln" linked
kiln=(env -i "$work/linked")

cat >main.js <<'JS'
const { createHash } = require("node:crypto");
const sum = new Function("n", "let s = 0; for (let i = 0; i < n; i++) s += i % 7; return s;");
function spread(count) {
  let total = 0;
  for (let i = 1; i < count; i++) total += Math.sqrt(i) * 1.5 + (i >> (count & 3));
  return total;
}
require("node:fs").promises.stat(process.execPath).then((status) => {
  const digest = createHash("md5").update("a").digest("hex").slice(0, 4);
  console.log(sum(3e6), spread(1000), (1234.5).toLocaleString("en"), digest, status.isFile());
});
JS
output='8999994 531098.7496663188 1,234.5 0cc1 true'
expect 0 "$output" "${kiln[@]}" run main.js
expect 0 '*' "${kiln[@]}" build main.js
expect 0 "$output" env -i ./main

expect 0 '*' "${kiln[@]}" build --strip main.js -o stripped
expect 0 "$output" ./stripped
expect 0 '* js.*' sh -c 'nm main | grep " js\."'
expect 0 '*no symbols' nm stripped

mkdir empty
expect 0 '*' "${kiln[@]}" build --static main.js -o empty/main
expect 0 '*no dynamic section*' readelf --dynamic empty/main
expect 0 "$output" empty/main
enter=(chroot)
((EUID == 0)) || enter=(unshare --map-root-user /usr/sbin/chroot)
if "${enter[@]}" / true; then
  expect 0 "$output" "${enter[@]}" empty /main
else
  echo 'This user cannot enter a chroot, so that check is left out.'
fi

expect 0 '*vsqrtsd*' "${kiln[@]}" build --cpu x86-64-v3 --emit=asm main.js
expect 0 '*[[:space:]]sqrtsd*' "${kiln[@]}" build --emit=asm main.js
expect 0 '*' "${kiln[@]}" build --cpu native main.js -o native
expect 0 "$output" ./native
expect 0 '*' "${kiln[@]}" build --cpu x86-64-v3 main.js -o newer
older=(env GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX2)
expect 1 'kiln: this program was built for a processor with avx*' "${older[@]}" ./newer
expect 0 "$output" "${older[@]}" ./main

exit $((failures > 0))
