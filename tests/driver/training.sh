#!/usr/bin/env bash
# Checks builds from profiles: training.sh KILN
kiln=$1
here=$(dirname "$(realpath "$0")")
# shellcheck source=tests/driver/expect.sh
source "$here/expect.sh"

# Inference can tell nothing of what JSON.parse gives.
cat >shapes.js <<'JS'
class Tally {
  #sum = 0;
  add(amount) { this.#sum += amount; }
  get sum() { return this.#sum; }
}
function Settings() {}
Settings.scale = 2;
exports.area = function area(shape) {
  return shape.side ? shape.side * shape.side * Settings.scale : shape.width * shape.height;
};
exports.edited = function edited(n) { return n + 1; };
exports.Tally = Tally;
exports.Settings = Settings;
JS
cat >main.js <<'JS'
const { area, edited, Tally, Settings } = require("./shapes.js");
const shape = Object.freeze(JSON.parse(process.argv[2]));
const tally = new Tally();
for (let i = 0; i < 3000; i++) {
  if (i === 2000 && process.argv[3]) Object.assign(Settings, { scale: 10 });
  tally.add(area(shape));
  edited(i);
}
console.log(tally.sum, /^(a|b)+c$/.test("ab".repeat(5000) + "c"), globalThis.$kiln?.tierOf(area));
JS
square='{"side":3,"unusual key":0}'
oblong='{"width":2,"height":0.25}'
traced=(env 'KILN_OPTIONS=--trace-deopt --trace-opt --test-intrinsics')

expect 0 '54000 true undefined*main: * functions native*' "$kiln" build main.js -o main --train -- "$square"
expect 0 '54000 true aot' "${traced[@]}" ./main "$square"
expect 0 '1500 true undefined' ./main "$oblong"
expect 0 '126000 true undefined' ./main "$square" change
expect 0 '*?deopt? area *' "${traced[@]}" ./main "$oblong"

expect 0 '54000 *' env KILN_OPTIONS=--profile-out=square.profile "$kiln" run main.js "$square"
expect 0 '1500 *' env KILN_OPTIONS=--profile-out=oblong.profile ./main "$oblong"
expect 0 'both: *' "$kiln" build --profile square.profile --profile oblong.profile main.js -o both
expect 0 '54000 true aot' "${traced[@]}" ./both "$square"
expect 0 '1500 true aot' "${traced[@]}" ./both "$oblong"
expect 0 '1500 *' "$kiln" build main.js -o mixed --profile square.profile --train -- "$oblong"
expect 0 '54000 true aot' "${traced[@]}" ./mixed "$square"

# LLVM schedules arithmetic beside a layout check, whose outcome that must not decide.
cat >forms.js <<'JS'
const cell = (value) => ({ value });
const forms = [
  (t) => (t.a.value - t.b.value) / t.c.value,
  (t) => (t.a.value - t.b.value) * t.c.value,
  (t) => (t.a.value ^ t.b.value) + t.c.value,
  (t) => ((t.a.value - t.b.value) << 1) + t.c.value,
  (t) => { t.d.value = (t.a.value - t.b.value) / t.c.value; return t.d.value; },
  (t) => { t.d.value = t.a.value ^ t.b.value; return t.c.value; },
];
const term = JSON.parse(JSON.stringify({ a: cell(30), b: cell(10), c: cell(5), d: cell(0) }));
const results = [];
const apply = (form, k) => { results[k] = form(term); };
for (let i = 0; i < 20000; i++) for (let k = 0; k < 6; k++) apply(forms[k], k);
if (process.argv[2]) Object.assign(term, { a: term.b, c: { other: 7, value: 0 } });
for (let k = 0; k < 6; k++) apply(forms[k], k);
console.log(results.join());
JS
expect 0 '*' "$kiln" build forms.js -o forms --train
expect 0 '4,100,25,45,4,5' env KILN_OPTIONS=--trace-deopt ./forms
expect 0 'NaN,0,0,0,NaN,0' ./forms change

# A profile follows its functions into another folder, and past an edit of their neighbour.
mkdir 'moved é'
cp main.js shapes.js 'moved é'
sed -i 's/n + 1/n + "text"/' 'moved é/shapes.js'
expect 0 "*'square.profile' is stale for 2 of its *" "$kiln" build 'moved é/main.js' -o moved --profile square.profile
expect 0 '54000 true aot' env KILN_OPTIONS=--test-intrinsics ./moved "$square"
echo 'console.log(process.argv.slice(2).join("|"), process.env.KILN_OPTIONS.trim() || "none");' >echo.js
expect 0 '*describes no function of this program*' "$kiln" build echo.js --profile square.profile
expect 0 '--train|--|?a,b?|two words none*' "$kiln" build echo.js --train -- --train -- '[a,b]' 'two words'
expect 2 '*unexpected argument*' "$kiln" build echo.js -- extra

cat >evaluates.js <<'JS'
const step = process.argv[2];
const made = [new Function("n", `return n + ${step}; // \``), (0, eval)(`(n) => n * ${step}`)];
let sum = 0;
for (let i = 0; i < 200; i++) for (const f of made) sum += f(i);
console.log(sum, ...made.map((f) => globalThis.$kiln?.tierOf(f) === "aot"), String(made[1]));
JS
expect 0 '60100 *' "$kiln" build evaluates.js --train -- 2
expect 0 '60100 true true (n) => n ? 2' "${traced[@]}" ./evaluates 2
expect 0 '80200 false false (n) => n ? 3' env KILN_OPTIONS=--test-intrinsics ./evaluates 3

# A source this large is stored apart from its bytecode.
{ cat evaluates.js && printf '//%01100000d\n' 0; } >large.js
expect 0 '60100 *' "$kiln" build large.js --train -- 2

# None of these arrays is what code for usual arrays expects.
cat >arrays.js <<'JS'
const second = ([, word]) => word.length;
const tag = (parts) => parts[0].length + parts.length;
let sum = 0;
const named = Object.assign([1, 2], { name: "pair" });
for (let i = 0; i < 300; i++) sum += second("a bc".match(/ (.*)/)) + tag`abc` + named.some((n) => n > 2);
console.log(sum);
JS
expect 0 '1800*' "$kiln" build arrays.js --train --compile-all
expect 0 '1800' "${traced[@]}" ./arrays

cat >replaces.js <<'JS'
class Pen { draw() { return 1; } }
const use = (pen) => pen.draw();
let sum = 0;
for (const draw of [Pen.prototype.draw, () => 2]) {
  Pen.prototype.draw = draw;
  for (let i = 0; i < 300; i++) sum += use(new Pen());
}
console.log(sum);
JS
expect 0 '900*' "$kiln" build replaces.js --train --compile-all
expect 0 '900' "${traced[@]}" ./replaces

# Properties that most objects get after their constructor have inline slots, and rare ones do not.
cat >late.js <<'JS'
function Link(id) { this.id = id; }
const keys = JSON.parse('["next", "previous", "a", "b", "c", "d", "e", "f"]');
const recent = [];
let sum = 0;
for (let i = 0; i < 200000; i++) {
  const link = (recent[i % 64] = new Link(i));
  for (let k = 0; k < (i % 100 ? 2 : 8); k++) link[keys[k]] = k;
  sum += link.previous + (link.f ?? 0);
}
console.log(sum);
JS
expect 0 214000 env KILN_OPTIONS=--profile-out=late.profile "$kiln" run late.js
expect 0 '*instances of *Link*: capacity 3*' "$kiln" build late.js --profile late.profile --compile-all --emit=facts -o /dev/stdout
expect 0 '*' "$kiln" build late.js --profile late.profile --compile-all
expect 0 214000 ./late

# What inference predicts well is built as without a profile, for any input.
expect 0 '*facts: from inference*' "$kiln" build -v "$here/../bench/stable/matmul.js" -o trained --train -- 30
expect 0 '*' "$kiln" build "$here/../bench/stable/matmul.js" -o plain
expect 0 '' cmp trained plain

cp main kept
head -c 500 square.profile >cut.profile
sed 's/"calls":3000/"calls":3001/' square.profile >changed.profile
echo '{"format":"kiln-profile","version":1e30}' >huge.profile
expect 1 '*: it is damaged, or not a kiln profile' "$kiln" build main.js --profile huge.profile
expect 1 "kiln: cannot use the profile 'cut.profile': it is damaged*" "$kiln" build main.js --profile cut.profile
expect 1 '*its checksum is wrong' "$kiln" build main.js --profile changed.profile
expect 1 "*'absent.profile': No such file*" "$kiln" build main.js --profile absent.profile
expect 1 '*saved by an older kiln*' "$kiln" build main.js --profile "$here/../check/version-1.profile"

expect 1 '*SyntaxError*the training run failed with exit code 1*' "$kiln" build main.js --train -- '{'
echo 'process.exit(3);' >fails.js
expect 1 '*failed with exit code 3*' "$kiln" build fails.js -o main --train
echo 'process.kill(process.pid, "SIGKILL");' >killed.js
expect 1 '*was killed by signal 9*' "$kiln" build killed.js -o main --train
echo 'process.kill(process.ppid, "SIGTERM"); for (;;);' >interrupts.js
expect 143 '*was interrupted by signal 15*' "$kiln" build interrupts.js -o main --train
expect 0 '' cmp main kept

exit $((failures != 0))
