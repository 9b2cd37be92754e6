// A NaN with any payload stays a number, through arithmetic, calls, fields and arrays.
const floats = new Float64Array(4);
const bytes = new Uint8Array(floats.buffer).fill(0xff);
bytes[15] = 0x7f;
floats[2] = 1.5;
function keep(box, value, depth) {
  if (depth > 0) return keep(box, value, depth - 1);
  box.value = -value;
  return value;
}
function scan() {
  const box = { value: 0.5 };
  const seen = [];
  for (let i = 0; i < floats.length; i++) {
    seen.push(floats[i], floats[i] + 1, Math.max(floats[i], 1), Math.abs(floats[i]), keep(box, floats[i], 3), box.value);
  }
  return seen.map((value) => typeof value + ":" + value).join(" ");
}
console.log(scan());
