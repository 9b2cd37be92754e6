#!/usr/bin/env bash
# Checks help, suggestions, completions, and programs with no file: usage.sh KILN
kiln=$1
# shellcheck source=tests/driver/expect.sh
source "$(dirname "$0")/expect.sh"

expect 0 'kiln [0-9]*.[0-9]*.[0-9]*' "$kiln" --version
expect 2 '*Usage: kiln*build*run*check*' "$kiln"
for command in '' build run check notices completions manual; do
  expect 0 "*Examples:*kiln $command*" "$kiln" $command --help
done

echo 'console.log(1);' >main.js
expect 2 "kiln: unknown command 'biuld'; did you mean 'build'?*" "$kiln" biuld main.js
expect 2 "*did you mean 'run'?*" "$kiln" rnu main.js
expect 2 "*did you mean '--version'?*" "$kiln" version
expect 2 "*did you mean 'kiln run main.js'?*" "$kiln" main.js
expect 2 "kiln: unknown command 'frobnicate'?See*" "$kiln" frobnicate
expect 2 "kiln: unknown option '--statc'; did you mean '--static'??See 'kiln build --help'." "$kiln" build main.js --statc
expect 2 "*'--ouput'; did you mean '--output'?*" "$kiln" build --ouput=main
expect 2 "*'--opt'; did you mean '--optimization-level'?*" "$kiln" build --opt 3 main.js
expect 2 "*'--evl'; did you mean '--eval'?*" "$kiln" run --evl 1
expect 2 "*'lvm' is not one of *; did you mean 'llvm'?*" "$kiln" build main.js --emit=lvm
expect 2 "*did you mean 'type-change'?*" "$kiln" check --explain type-chnage
expect 2 "kiln: unexpected argument 'other.js'*" "$kiln" build main.js other.js
expect 2 'kiln: FILE, - or -e CODE is required*' "$kiln" run
mkdir project
printf '[build]\nasets = []\n' >project/toolchain.toml
cp main.js project
expect 1 "*unknown key 'build.asets'; did you mean 'assets'?" "$kiln" run project/main.js

show_arguments='console.log(process.argv.slice(1).join("|"))'
expect 0 42 "$kiln" run -e 'console.log(6 * 7)'
expect 0 '' "$kiln" run -e ''
expect 0 'a|--help|[[]b,c]' "$kiln" run -e "$show_arguments" a --help '[b,c]'
expect 0 '-x' "$kiln" run "--eval=$show_arguments" -- -x
expect 0 1 "$kiln" run -e 'require("./main.js")'
expect 0 $'1\n2' "$kiln" run -e 'await import("./main.js"); console.log(2)'
expect 0 undefined "$kiln" run --input-type module -e 'console.log(typeof require)'
expect 1 '[[]eval]:1:4: SyntaxError: *' "$kiln" run -e '1 +;'
expect 0 '-|a|-e' "$kiln" run - a -e <<<"$show_arguments"
expect 0 é "$kiln" run - <<<$'\xef\xbb\xbf#!/usr/bin/env node\r\nconsole.log("é");\r'
expect 1 '*Error: oops*[[]stdin]:1:7*' "$kiln" run - <<<'throw new Error("oops")'
cp main.js ./-dashed.js
expect 0 1 "$kiln" run -- -dashed.js

# Each option in the help is in the manual page and the completions.
"$kiln" manual >kiln.1
expect 0 '' groff -man -ww -z kiln.1
groff -man -Tascii -P-cbou -rLL=200n kiln.1 >manual.txt
for command in build run check; do
  for option in $("$kiln" $command --help | sed -nE 's/^  (-.,)?(--[a-z-]+).*/\2/p'); do
    expect 0 '' grep -qe "$option" manual.txt
    expect 0 "*$option*" "$kiln" completions zsh
    expect 0 "*-l ${option#--} *" "$kiln" completions fish
  done
done

# shellcheck disable=SC2317
complete_last() {
  # shellcheck source=/dev/null
  source <("$kiln" completions bash)
  COMP_WORDS=(kiln "$@") COMP_CWORD=$#
  _kiln kiln "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
  echo "${COMPREPLY[*]}"
}
expect 0 'check completions' complete_last c
expect 0 --static complete_last build main.js --stat
expect 0 llvm complete_last build --emit l
expect 0 sarif complete_last check --format = s
expect 0 zsh complete_last completions z
expect 0 '' complete_last build ma

expect 0 '*MIT License*Sun Microsystems*Unicode, Inc.*OpenSSL*libuv*Apache License*' "$kiln" notices
expect 0 '*GNU LESSER GENERAL PUBLIC LICENSE*' "$kiln" notices --static

exit $((failures > 0))
