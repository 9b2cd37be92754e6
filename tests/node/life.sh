#!/usr/bin/env bash
# Checks what only shows from outside a process: its streams, signals, exit codes and what is
# linked into it. Where Node has the feature, it gives the same results. Usage: life.sh KILN
kiln=$1
# shellcheck source=tests/driver/expect.sh
source "$(dirname "$0")/../driver/expect.sh"

echo 'let n = 0; process.stdin.on("data", (b) => n += b.length).on("end", () => console.log(n));' >count.js
seq 100000 >numbers
expect 0 '588895' sh -c "seq 100000 | '$kiln' run count.js"
expect 0 '588895' sh -c "'$kiln' run count.js <numbers"
expect 0 '0' sh -c "'$kiln' run count.js </dev/null"
echo 'console.log(require("fs").readFileSync(0, "utf8").length);' >whole.js
expect 0 '588895' sh -c "seq 100000 | '$kiln' run whole.js"

# An input that stays open must not keep a program that has stopped reading it.
cat >first.js <<'JS'
const lines = require("readline").createInterface({ input: process.stdin });
lines.once("line", (line) => { console.log(line); lines.close(); });
JS
expect 0 'y' sh -c "yes | timeout 10 '$kiln' run first.js"

cat >many.js <<'JS'
for (let i = 1; i <= 1e5; i++) process.stdout.write(i + "\n");
process.exit(3);
JS
expect 0 '' sh -c "'$kiln' run many.js | (sleep 0.1; cmp - numbers)"
expect 3 '' sh -c "'$kiln' run many.js >/dev/null"
expect 0 '1' sh -c "'$kiln' run many.js | head -n 1"

echo 'process.exitCode = 4; process.on("exit", (code) => { process.exitCode = code + 1; });' >code.js
expect 5 '' "$kiln" run code.js
echo 'process.on("exit", console.log); require("fs").stat(".", () => { throw new Error("late"); });' >late.js
expect 1 '1*Error: late*' "$kiln" run late.js
echo 'process.on("exit", () => { process.exitCode += 8; }); throw new Error("early");' >early.js
expect 9 '*Error: early*' "$kiln" run early.js
echo 'process.stdout.cork(); process.stdout.write("a"); console.log("b");' >corked.js
expect 0 'ab' "$kiln" run corked.js
echo 'console.log("up"); process.kill(process.pid); setTimeout(() => {}, 9000);' >killed.js
expect 0 'up*143' sh -c "'$kiln' run killed.js; echo \$?"

cat >terminal.py <<'PY'
import os, pty, sys
pid, terminal = pty.fork()
if pid == 0:
    os.execv(sys.argv[1], sys.argv[1:])
seen = b""
while b"?" not in seen:
    seen += os.read(terminal, 999)
os.write(terminal, b"Aa\x1b[Dd\r")
while b"done" not in seen:
    seen += os.read(terminal, 999)
print(seen.split(b"\n")[-2].decode().strip().replace("\x1b", "^"), os.waitpid(pid, 0)[1])
PY
cat >ask.mjs <<'JS'
import { createInterface } from "node:readline/promises";
const lines = createInterface(process.stdin, process.stdout);
const name = await lines.question("Name? ");
lines.close();
console.log(name, process.stdin.isRaw, "done");
JS
expect 0 'Ada ^?33mfalse^?39m done 0' env -u NO_COLOR TERM=xterm python3 terminal.py "$kiln" run ask.mjs

echo 'console.log(process.argv.length);' >small.js
expect 0 '*' "$kiln" build small.js
expect 1 '' grep -q -e uv_run -e RuleBasedCollator -e node:fs small

echo 'console.log(eval(process.argv[2]));' >hidden.js
expect 0 '*' "$kiln" build hidden.js
expect 0 '61' ./hidden 'Buffer.from("a").toString("hex")'
expect 1 '*built without*link = "all"*' ./hidden '"a".localeCompare("b")'
expect 1 '*kiln does not support fetch*' ./hidden 'fetch()'
printf '[build]\nlink = "all"\n[intl]\nlanguages = "de sv"\n' >toolchain.toml
expect 0 '*' "$kiln" build hidden.js
sample='[(1234.5).toLocaleString("de"), "ä".localeCompare("z", "sv"), new Date(0, 2).toLocaleString("de-AT", { month: "long" })].join(" ")'
expect 0 '1.234,5 1 März' ./hidden "$sample"
expect 0 '1.234,5 1 März' "$kiln" run hidden.js "$sample"
printf '[intl]\nlanguages = "xx"\n' >toolchain.toml
expect 1 "kiln: 'intl.languages' has 'xx'*" "$kiln" run hidden.js "$sample"

exit $((failures > 0))
