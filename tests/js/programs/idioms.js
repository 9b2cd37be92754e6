// Everyday idioms in which a value is absent, or of another kind, for a moment.
const size = Number(process.argv[2] ?? 200);

let previous;
function countChanges(items) {
  let changes = 0;
  items.forEach((item) => {
    if (item !== previous) changes++;
    previous = item;
  });
  return changes;
}

function runLengths(text) {
  let result = "";
  for (let i = 0, count = 1; i < text.length; i++, count++) {
    if (text[i] !== text[i + 1]) {
      result += count + text[i];
      count = 0;
    }
  }
  return result;
}

function distinctSorted(items) {
  return items.filter((item, i) => item !== items[i - 1]).length;
}

function liveNeighbours(grid, x, y) {
  let count = 0;
  for (const dy of [-1, 0, 1]) for (const dx of [-1, 0, 1]) if (grid[y + dy]?.[x + dx] === 1) count++;
  return count;
}

function padded(cells, width) {
  let sum = 0;
  for (let i = 0; i < cells.length; i++) sum += (cells[i - width] | 0) + (cells[i + 1] || 0) + (cells[i + width] === 1 ? 1 : 0);
  return sum;
}

function totalsByKey(rows) {
  const totals = {};
  for (const { key, amount } of rows) {
    if (!totals[key]) totals[key] = { count: 0, sum: 0, least: Infinity };
    totals[key].count++;
    totals[key].sum += amount;
    totals[key].least = Math.min(totals[key].least, amount);
  }
  return Object.values(totals).map(({ count, sum, least }) => Math.round(sum / count) - least);
}

function mergeSorted(a, b) {
  const merged = [];
  for (let i = 0, j = 0; i < a.length || j < b.length; ) merged.push(j >= b.length || a[i] < b[j] ? a[i++] : b[j++]);
  return merged;
}

function drain(stack) {
  let sum = 0;
  for (let item; (item = stack.pop()) !== undefined; ) sum += item;
  return sum;
}

function* permutations(items, count = items.length) {
  if (count <= 1) yield items;
  for (let i = 0; count > 1 && i < count; i++) {
    yield* permutations(items, count - 1);
    const j = count % 2 ? 0 : i;
    [items[j], items[count - 1]] = [items[count - 1], items[j]];
  }
}

function evict(cache, limit) {
  while (cache.size > limit) cache.delete(cache.keys().next().value);
  return cache.size;
}

function average(items) {
  let sum = 0;
  for (const item of items) sum += item;
  return Math.floor(sum / items.length);
}

function mostCommon(items) {
  const counts = new Map();
  let best = null;
  let bestCount = -Infinity;
  for (const item of items) {
    const count = counts.has(item) ? counts.get(item) + 1 : 1;
    counts.set(item, count);
    if (count > bestCount) [best, bestCount] = [item, count];
  }
  return best;
}

function wrapAround(items) {
  let at = 0;
  for (const step of items) at = (((at - step) % 7) + 7) % 7;
  return at;
}

const numbers = Array.from({ length: size }, (_, i) => Math.floor((i * i) / 7) % 13);
const sorted = [...numbers].sort((a, b) => a - b);
const grid = [0, 1, 2, 3].map((y) => numbers.slice(y * 4, y * 4 + 4).map((value) => value & 1));
const results = [];
for (let round = 0; round < 3; round++) {
  let firsts = 0;
  for (const order of permutations([1, 2, 3, 4])) firsts += order[0];
  results.push(
    countChanges(numbers),
    runLengths(sorted.join("")).length,
    distinctSorted(sorted),
    liveNeighbours(grid, 0, 0) + liveNeighbours(grid, 3, 3),
    padded(Uint8Array.from(numbers), 10) + padded(numbers, 10),
    totalsByKey(numbers.map((amount, i) => ({ key: `k${i % 3}`, amount }))),
    mergeSorted(sorted.slice(0, 5), sorted.slice(-5)).join(""),
    drain([...numbers]) + firsts,
    evict(new Map(numbers.map((value, i) => [i, value])), 5),
    average(numbers) + mostCommon(numbers) + wrapAround(numbers),
  );
}
console.log(results.join(" "));
