// The loop of made-loop.js, where a build can see it.
function mix(values, rounds) {
  let hash = 1, weight = 0;
  for (let round = 0; round < rounds; round++)
    for (let i = 0; i < values.length; i++) {
      hash = (Math.imul(hash, 31) + values[i]) | 0;
      if ((hash & 1024) === 0) weight += values[i] * 0.25;
    }
  return `${hash} ${weight}`;
}

const values = new Int32Array(4096);
for (let i = 0; i < values.length; i++) values[i] = (i * 7919) % 1009;
console.log(mix(values, Number(process.argv[2] ?? 30000)));
