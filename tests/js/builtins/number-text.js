// Numbers to and from text.
const numbers = [0, -0, 0.5, -1.5, 2.5, 1.005, 123.456, 1e21, 1e-7, 255, -255.75, 0.1, 1 / 3, 2 ** 53,
  1e22, 999.9996, 1234567.891, -0.00004, NaN, -Infinity];
for (const n of numbers) {
  console.log(n.toFixed(), n.toFixed(2), n.toExponential(), n.toExponential(3), n.toPrecision(1),
    n.toPrecision(8), n.toString(2), n.toString(7), n.toString(36), n.toLocaleString("en-US"),
    n.toLocaleString("en-US", { minimumFractionDigits: 2, maximumFractionDigits: 2 }));
}
console.log((1.1).toFixed(100), (1e20).toFixed(100).length, Number.MIN_VALUE.toString(2).length);
for (const text of ["12px", " -0x1F", "-0", "1e3", ".5", "", "Infinityx", "\u2003 7\u0100", "9007199254740993",
  "123456789012345678901234567890", "1_0", "+.e1", "1.e2e"]) {
  console.log(parseInt(text), parseInt(text, 16), parseInt(text, 36), parseInt(text, 2), parseFloat(text));
}
for (const f of [() => 1..toFixed(101), () => 1..toString(1), () => 1..toPrecision(0),
  () => Number.prototype.valueOf.call("1")]) {
  try { f(); } catch (error) { console.log(String(error)); }
}
