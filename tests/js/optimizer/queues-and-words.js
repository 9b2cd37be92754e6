// Taking from the front of an array, and arrays of unsigned words.
function repeat(label, run, ...changes) {
  let result;
  for (let round = 0; round < 400; round++) result = run(round);
  console.log(label, JSON.stringify([result, ...changes.map((change) => change())]));
}

function drain(queue, count) {
  const seen = [];
  for (let i = 0; i < count; i++) {
    seen.push(queue[0], queue.shift(), queue[0], queue.length);
    if (i === 1) queue.push(i), queue.unshift(-i);
  }
  return seen.join();
}
repeat("shift", () => drain([1, 2, 3, 4], 4), () => drain([1, , 2.5], 7), () => drain(["a"], 3));

function mix(words, count) {
  let [a, b, c] = words;
  for (let i = 0; i < count; i++) {
    words[i] = (Math.imul(words[i] ^ a, 0x9e3779b1) + (b & c)) >>> 0;
    [a, b, c] = [words[i], a, b];
  }
  return [a, b, c, words];
}
repeat(
  "words",
  () => mix([1, 2, 3, 4, 0xfffffff0], 5),
  () => mix([1, 2], 4),
  () => mix([1, , 3.5, "4"], 4),
);

function normalize(x, y, z, length) {
  return [x / length, -y / length, (z * 2) / length].map((part) => (Object.is(part, -0) ? "-0" : `${part}`));
}
repeat("quotients", (round) => normalize(1.5, round, 3.25, 7.5), () => normalize(0, 0, 1, 3), () => normalize(0, 1, 2, 0));
