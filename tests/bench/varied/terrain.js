// Grows caves with a cellular automaton, then measures them by flood fill and union-find.
const n = +(process.argv[2] || 36);

const WIDTH = 240;
const HEIGHT = 160;
const DIRECTIONS = [[1, 0], [0, 1], [-1, 0], [0, -1]];

let seed = 31;
function chance(probability) {
  seed = (seed * 1103515245 + 12345) % 2147483648;
  return seed / 2147483648 < probability;
}

function makeGrid(valueAt) {
  const grid = [];
  for (let y = 0; y < HEIGHT; y++) {
    const row = [];
    for (let x = 0; x < WIDTH; x++) row.push(valueAt(x, y));
    grid.push(row);
  }
  return grid;
}

function wallsAround(walls, x, y) {
  let count = 0;
  for (let dy = -1; dy <= 1; dy++) {
    for (let dx = -1; dx <= 1; dx++) {
      if (walls[(y + dy + HEIGHT) % HEIGHT][(x + dx + WIDTH) % WIDTH]) count++;
    }
  }
  return count;
}

const isInside = (x, y) => x >= 0 && y >= 0 && x < WIDTH && y < HEIGHT;

function farthestFrom(walls, start) {
  const distances = makeGrid(() => -1);
  const queue = [start];
  distances[start.y][start.x] = 0;
  let farthest = 0;
  for (let head = 0; head < queue.length; head++) {
    const { x, y } = queue[head];
    farthest = distances[y][x];
    for (const [dx, dy] of DIRECTIONS) {
      const next = { x: x + dx, y: y + dy };
      if (!isInside(next.x, next.y) || walls[next.y][next.x] || distances[next.y][next.x] >= 0) continue;
      distances[next.y][next.x] = farthest + 1;
      queue.push(next);
    }
  }
  return farthest;
}

class DisjointSets {
  constructor(count) {
    this.parents = Array.from({ length: count }, (_, i) => i);
    this.sizes = new Array(count).fill(1);
  }

  find(item) {
    while (this.parents[item] !== item) item = this.parents[item] = this.parents[this.parents[item]];
    return item;
  }

  unite(a, b) {
    let small = this.find(a);
    let large = this.find(b);
    if (small === large) return;
    if (this.sizes[small] > this.sizes[large]) [small, large] = [large, small];
    this.parents[small] = large;
    this.sizes[large] += this.sizes[small];
  }
}

function findCaves(walls) {
  const sets = new DisjointSets(WIDTH * HEIGHT);
  const open = [];
  walls.forEach((row, y) =>
    row.forEach((isWall, x) => {
      if (isWall) return;
      const cell = y * WIDTH + x;
      open.push(cell);
      if (x > 0 && !row[x - 1]) sets.unite(cell, cell - 1);
      if (y > 0 && !walls[y - 1][x]) sets.unite(cell, cell - WIDTH);
    }),
  );
  return [...new Set(open.map((cell) => sets.find(cell)))]
    .map((root) => ({ x: root % WIDTH, y: Math.floor(root / WIDTH), size: sets.sizes[root] }))
    .sort((a, b) => b.size - a.size);
}

const totals = { caves: 0, largest: 0, depth: 0 };
for (let level = 0; level < n; level++) {
  let walls = makeGrid(() => chance(0.46));
  for (let step = 0; step < 6; step++) {
    const previous = walls;
    walls = makeGrid((x, y) => wallsAround(previous, x, y) >= 5);
  }
  const caves = findCaves(walls);
  totals.caves += caves.length;
  totals.largest += caves[0].size;
  for (const cave of caves.slice(0, 3)) totals.depth += farthestFrom(walls, cave);
}
for (const [name, total] of Object.entries(totals)) console.log(`${name} ${total}`);
