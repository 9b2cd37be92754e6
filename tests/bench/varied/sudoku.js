// Generates Sudoku puzzles and solves them by backtracking over bit masks.
const n = Number(process.argv[2] ?? 1800);

let seed = 2024;
function randomInt(limit) {
  seed = (seed * 48271) % 2147483647;
  return seed % limit;
}

function shuffled(items) {
  const copy = items.slice();
  for (let i = copy.length - 1; i > 0; i--) {
    const j = randomInt(i + 1);
    [copy[i], copy[j]] = [copy[j], copy[i]];
  }
  return copy;
}

function countBits(mask) {
  let count = 0;
  for (; mask !== 0; mask &= mask - 1) count++;
  return count;
}

const boxOf = (row, column) => Math.floor(row / 3) * 3 + Math.floor(column / 3);

class Board {
  rows = new Array(9).fill(0);
  columns = new Array(9).fill(0);
  boxes = new Array(9).fill(0);
  cells = Array.from({ length: 9 }, () => new Array(9).fill(0));
  guesses = 0;

  toggle(row, column, digit) {
    const bit = 1 << digit;
    this.rows[row] ^= bit;
    this.columns[column] ^= bit;
    this.boxes[boxOf(row, column)] ^= bit;
    this.cells[row][column] ^= digit;
  }

  candidates(row, column) {
    return ~(this.rows[row] | this.columns[column] | this.boxes[boxOf(row, column)]) & 0x3fe;
  }

  tightestCell() {
    let best = null;
    for (let row = 0; row < 9; row++) {
      for (let column = 0; column < 9; column++) {
        if (this.cells[row][column] !== 0) continue;
        const mask = this.candidates(row, column);
        const count = countBits(mask);
        if (best === null || count < best.count) best = { row, column, mask, count };
      }
    }
    return best;
  }

  solve() {
    const cell = this.tightestCell();
    if (cell === null) return true;
    const { row, column, mask } = cell;
    for (let digit = 1; digit <= 9; digit++) {
      if ((mask & (1 << digit)) === 0) continue;
      this.guesses++;
      this.toggle(row, column, digit);
      if (this.solve()) return true;
      this.toggle(row, column, digit);
    }
    return false;
  }
}

function makePuzzle() {
  const digits = shuffled([1, 2, 3, 4, 5, 6, 7, 8, 9]);
  const lines = () => shuffled([0, 1, 2]).flatMap((band) => shuffled([0, 1, 2]).map((i) => band * 3 + i));
  const rows = lines();
  const columns = lines();
  const board = new Board();
  for (const index of shuffled([...Array(81).keys()]).slice(0, 26)) {
    const row = Math.floor(index / 9);
    const column = index % 9;
    const pattern = (rows[row] % 3) * 3 + Math.floor(rows[row] / 3) + columns[column];
    board.toggle(row, column, digits[pattern % 9]);
  }
  return board;
}

let guesses = 0;
let hash = 0;
for (let i = 0; i < n; i++) {
  const board = makePuzzle();
  if (!board.solve()) throw new Error("every puzzle has a solution");
  guesses += board.guesses;
  for (const row of board.cells) for (const digit of row) hash = (hash * 31 + digit) % 1000000007;
}
console.log(`guesses ${guesses}`);
console.log(`solution hash ${hash}`);
