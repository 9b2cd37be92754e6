// Floating-point kernels, and integer ones that go below zero.
const size = +process.argv[2] || 24;

function mandelbrot(side) {
  let inside = 0;
  for (let py = 0; py < side; py++) {
    for (let px = 0; px < side; px++) {
      const cr = (2 * px) / side - 1.5;
      const ci = (2 * py) / side - 1;
      let r = 0, i = 0, k = 0;
      for (; k < 50 && r * r + i * i <= 4; k++) [r, i] = [r * r - i * i + cr, 2 * r * i + ci];
      inside += k === 50;
    }
  }
  return inside;
}

function spectralNorm(count) {
  const entry = (i, j) => 1 / (((i + j) * (i + j + 1)) / 2 + i + 1);
  const times = (vector, at) => vector.map((_, i) => vector.reduce((sum, value, j) => sum + at(i, j) * value, 0));
  let u = new Float64Array(count).fill(1);
  for (let i = 0; i < 4; i++) u = times(times(u, entry), (i, j) => entry(j, i));
  return Math.sqrt(u[0]);
}

class Volume {
  constructor(width, height, depth) {
    Object.assign(this, { width, height, depth });
    this.cells = new Float32Array(width * height * depth * 2);
  }
  indexOf(x, y, z) {
    return ((z * this.height + y) * this.width + x) * 2;
  }
  diffuse() {
    for (let z = 1; z < this.depth - 1; z++) {
      for (let y = 1; y < this.height - 1; y++) {
        for (let x = 1; x < this.width - 1; x++) {
          const at = this.indexOf(x, y, z);
          this.cells[at] = (this.cells[at - 2] + this.cells[this.indexOf(x, y - 1, z)] + this.cells[at + 1] + x) / 3;
        }
      }
    }
  }
}

function determinant(matrix) {
  const rows = matrix.map((row) => [...row]);
  let product = 1;
  for (let column = 0; column < rows.length; column++) {
    let pivot = column;
    for (let r = column + 1; r < rows.length; r++) if (Math.abs(rows[r][column]) > Math.abs(rows[pivot][column])) pivot = r;
    if (pivot !== column) [rows[pivot], rows[column], product] = [rows[column], rows[pivot], -product];
    product *= rows[column][column];
    for (let r = column + 1; r < rows.length; r++) {
      const factor = rows[r][column] / rows[column][column];
      for (let c = column; c < rows.length; c++) rows[r][c] -= factor * rows[column][c];
    }
  }
  return product;
}

function walk(steps) {
  let x = 0, y = 0, parity = 0;
  for (let i = 0; i < steps; i++) {
    if (i % 3) x--;
    else y += i % 2 ? 1 : -1;
    parity += (x % 2) + Math.sign(x * y) + Math.round(y / 3) + Math.trunc(x / 7);
  }
  return parity;
}

function hull(points) {
  const cross = (o, a, b) => (a.x - o.x) * (b.y - o.y) - (a.y - o.y) * (b.x - o.x);
  const chain = [];
  for (const point of points.toSorted((a, b) => a.x - b.x || a.y - b.y)) {
    while (chain.length > 1 && cross(chain.at(-2), chain.at(-1), point) <= 0) chain.pop();
    chain.push(point);
  }
  return chain.length;
}

function queens(count, row = 0, columns = [], found = { total: 0 }) {
  if (row === count) found.total++;
  for (let column = 0; row < count && column < count; column++) {
    if (columns.every((other, r) => other !== column && Math.abs(other - column) !== row - r)) {
      queens(count, row + 1, [...columns, column], found);
    }
  }
  return found.total;
}

function digitSum(value) {
  let sum = 0;
  for (; value > 0; value = Math.floor(value / 10)) sum += value % 10;
  return sum;
}

const volume = new Volume(size, size, 6);
volume.diffuse();
const square = Array.from(Array(8), (_, i) => Array.from(Array(8), (_, j) => ((i * i + 3 * j * j + i * j) % 11) - 5));
const points = Array.from({ length: size * 9 }, (_, i) => ({ x: ((i * 37) % 101) - 50, y: ((i * i) % 89) - 44 }));
console.log(mandelbrot(size), spectralNorm(size).toFixed(9), volume.cells[volume.indexOf(3, 3, 3)].toFixed(4));
console.log(determinant(square).toFixed(3), walk(size * 40), hull(points), queens(6), digitSum(3 ** 30), digitSum(1e21));
