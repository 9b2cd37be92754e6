// Tables and memos that start with holes, infinities or nothing at all.
const size = Number(process.argv[2] ?? 30);

function fibonacci(count) {
  let [a, b] = [0, 1];
  for (let i = 0; i < count; i++) [a, b] = [b, a + b];
  return a;
}

function pascalRow(count) {
  let row = [1];
  for (let i = 0; i < count; i++) row = [...row, 0].map((value, j) => value + (row[j - 1] ?? 0));
  return row;
}

function gridPaths(rows, columns, memo = {}) {
  if (rows === 1 || columns === 1) return 1;
  const key = `${rows},${columns}`;
  if (key in memo) return memo[key];
  return (memo[key] = gridPaths(rows - 1, columns, memo) + gridPaths(rows, columns - 1, memo));
}

function memoize(compute) {
  const known = new Map();
  return function (argument) {
    if (!known.has(argument)) known.set(argument, compute(argument));
    return known.get(argument);
  };
}
const stairs = memoize((steps) => (steps < 3 ? steps : (stairs(steps - 1) + stairs(steps - 2)) % 1e9));

function fewestCoins(amount, coins) {
  const best = new Array(amount + 1).fill(Infinity);
  best[0] = 0;
  for (let value = 1; value <= amount; value++) {
    for (const coin of coins) if (coin <= value) best[value] = Math.min(best[value], best[value - coin] + 1);
  }
  return best[amount] === Infinity ? -1 : best[amount];
}

function knapsack(items, capacity) {
  const table = [];
  for (let i = 0; i <= items.length; i++) {
    table[i] = new Array(capacity + 1);
    for (let room = 0; room <= capacity; room++) {
      if (i === 0) table[i][room] = 0;
      else if (items[i - 1].weight > room) table[i][room] = table[i - 1][room];
      else table[i][room] = Math.max(table[i - 1][room], table[i - 1][room - items[i - 1].weight] + items[i - 1].value);
    }
  }
  return table[items.length][capacity];
}

function longestIncreasing(values) {
  const tails = [];
  for (const value of values) {
    let low = 0;
    let high = tails.length;
    while (low < high) {
      const middle = Math.floor((low + high) / 2);
      if (tails[middle] < value) low = middle + 1;
      else high = middle;
    }
    tails[low] = value;
  }
  return tails.length;
}

function allPairs(count) {
  const distance = Array.from({ length: count }, (_, i) =>
    Array.from({ length: count }, (_, j) => (i === j ? 0 : (i * 7 + j * 3) % 5 ? Number.MAX_SAFE_INTEGER : 1 + ((i + j) % 9))),
  );
  for (let k = 0; k < count; k++) {
    for (let i = 0; i < count; i++) {
      for (let j = 0; j < count; j++) {
        if (distance[i][k] + distance[k][j] < distance[i][j]) distance[i][j] = distance[i][k] + distance[k][j];
      }
    }
  }
  return distance.flat().filter((length) => length < 100).length;
}

function largestRun(values) {
  let best;
  let current = 0;
  for (const value of values) {
    current = Math.max(value, current + value);
    if (best === undefined || current > best) best = current;
  }
  return best;
}

function localPeaks(values) {
  let peaks = 0;
  for (let i = 0; i < values.length; i++) if (!(values[i - 1] > values[i]) && !(values[i + 1] > values[i])) peaks++;
  return peaks;
}

function histogram(values) {
  const counts = [];
  for (const value of values) counts[value & 15] = (counts[value & 15] || 0) + 1;
  return counts.join();
}

function sumOfCubes(count) {
  let sum = 0;
  for (let i = 1; i <= count; i++) sum += i * i * i;
  return sum;
}

function grains(squares) {
  let count = 1;
  for (let i = 1; i < squares; i++) count *= 2;
  return count;
}

const values = Array.from({ length: size * 10 }, (_, i) => ((i * 7919) % 201) - 100);
console.log(fibonacci(size), fibonacci(90), pascalRow(60)[30], gridPaths(30, 32), stairs(size * 3), grains(64));
console.log(fewestCoins(size * 7, [5, 9, 31]), fewestCoins(3, [2]), longestIncreasing(values), allPairs(size));
console.log(knapsack(values.slice(0, size).map((v, i) => ({ weight: 1 + (i % 7), value: Math.abs(v) })), size * 2));
console.log(largestRun(values), localPeaks(values), histogram(values), sumOfCubes(size * 1000));
