// Sums that the optimizer regroups, stores that it drops, and paths that it takes for granted.
function repeat(label, run, ...last) {
  let result;
  for (let round = 0; round < 300; round++) result = run(round);
  console.log(label, result, ...last.map((change) => change()));
}

const values = Int32Array.from({ length: 103 }, (_, i) => Math.imul(i, 0x9e3779b1));
repeat("regrouped", () => {
  let sum = 0, mix = 0, any = 0;
  for (let i = 1; i < values.length - 1; i++) {
    sum = (((sum + values[i]) | 0) + values[i + 1]) | 0;
    mix = mix ^ values[i - 1] ^ (values[i] >> 3);
    any = any | (values[i] & 0x101) | (values[i + 1] & 0x20);
  }
  return [sum, mix, any];
});

// Whatever ends the loop must find the last value that was stored.
let total = 0;
function addAll(items) {
  total = 0;
  for (let i = 0; i < items.length; i++) {
    total = -1;
    total = i + items[i];
  }
  return total;
}
const numbers = Array.from({ length: 50 }, (_, i) => i * 3);
const watcher = { valueOf: () => total * 1000 };
repeat("stored", () => addAll(numbers), () => addAll([...numbers, watcher]));

function overwrite(first, second) {
  first.x = 1;
  const seen = second.x;
  first.x = 2;
  return seen;
}
const shared = { x: 0 };
repeat("aliased", () => overwrite({ x: 5 }, shared), () => overwrite(shared, shared));

function sumOrDefault(items) {
  let sum = 0;
  for (let i = 0; i < items.length; i++) sum += items[i] ?? 1000;
  return sum;
}
repeat("default", () => sumOrDefault(numbers), () => sumOrDefault([1, null, , undefined, 0]));

function products(items, factor) {
  let sum = 0;
  for (let i = 0; i < items.length; i++) sum += items[i] * factor;
  return sum;
}
repeat("products", () => products(numbers, 7), () => products(numbers, 2 ** 30), () => products([2 ** 30], 2 ** 30));

function keysOf(items, removed) {
  let text = "";
  for (const key in items) {
    if (key === removed) items.length = 3;
    text += key;
  }
  return text;
}
repeat(
  "keys",
  () => keysOf(numbers.slice(0, 20), ""),
  () => keysOf([0, , 2], ""),
  () => keysOf(Object.assign([0, 1], { name: 2 }), ""),
  () => keysOf(numbers.slice(0, 20), "1"),
);

function truncated(items) {
  let sum = 0;
  for (let i = 0; i < items.length; i++) sum = (sum + (items[i] | 0) + 1) | 0;
  return sum;
}
const filled = new Array(40);
for (let i = 39; i >= 0; i--) filled[i] = i;
repeat("holes", () => truncated(filled), () => truncated([1, , 3]), () => truncated([1.5, , 3]));

const entries = Int32Array.from({ length: 256 }, (_, i) => Math.imul(i + 1, 0x9e3779b1));
function checksum(bytes, state, table) {
  for (let i = 0; i < bytes.length; i++) state = table[(state ^ bytes[i]) & 255] ^ (state >>> 8);
  return table[(state ^ 7) & 255] ^ state;
}
const message = Uint8Array.from({ length: 40 }, (_, i) => i * 37);
let digest = 0;
for (let round = 0; round < 400; round++) digest = checksum(message.subarray(0, round % 41), digest, entries);
console.log("checksum", digest, checksum(message, -1, entries.subarray(0, 100)));
