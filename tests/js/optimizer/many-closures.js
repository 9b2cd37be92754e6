// An exit may have to make more closures than the machine has registers.
function run(n) {
  const a = () => 1, b = () => 2, c = () => 3, d = () => 4, e = () => 5, f = () => 6, g = () => 7, h = () => 8;
  const i = () => 9, j = () => 10, k = () => 11, l = () => 12, m = () => 13, o = () => 14, p = () => 15, q = () => 16;
  let total = 0;
  for (let round = 0; round < 3; round++) total += n % (round + 1) + n % round;
  return [total, a() + b() + c() + d() + e() + f() + g() + h() + i() + j() + k() + l() + m() + o() + p() + q()];
}
console.log(run(process.argv.length));
