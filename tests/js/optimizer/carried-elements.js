// Loops that load the element which their last round stored.
function prefix(values, step) {
  for (let i = 1; i < values.length; i++) values[i] = values[i - 1] * 3 + step;
  return values;
}
for (const Type of [Int8Array, Uint8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array, Float32Array, Float64Array]) {
  const own = new Function(`return ${prefix} // ${Type.name}`)();
  let last;
  for (let round = 0; round < 300; round++) last = own(new Type(40).fill(round), Type.name[0] === "F" ? 0.1 : -77);
  console.log(Type.name, last.slice(-3).join());
}

function bytes(row) {
  for (let j = row.length - 2; j >= 0; j--) row[j] = row[j + 1] * 7 + j;
  return row[0];
}
function signed(row) {
  for (let j = 1; j < row.length; j++) row[j] = row[j - 1] * 31 + j;
  return row[row.length - 1];
}
function singles(row) {
  for (let j = 1; j < row.length; j++) row[j] = row[j - 1] * 1.1 + 0.1;
  return row[row.length - 1];
}
function aliased(row, other) {
  for (let j = 1; j < row.length; j++) {
    row[j] = (row[j - 1] + j) % 1000;
    other[j] = 5;
  }
  return row[row.length - 1] + row[row.length - 2];
}
function sometimes(row) {
  for (let j = 1; j < row.length; j++) if (j % 3 !== 0) row[j] = row[j - 1] + 1;
  return row[row.length - 1];
}
function grid(cells, width) {
  for (let y = 1; y < width; y++)
    for (let x = 1; x < width; x++) cells[y * width + x] = cells[y * width + x - 1] + cells[(y - 1) * width + x];
  return cells[width * width - 1];
}
function pastTheEnd(row, count) {
  let seen = 0;
  for (let j = 1; j < count; j++) {
    seen += row[j - 1] | 0;
    row[j] = j;
  }
  return seen;
}

let sums = [0, 0, 0, 0, 0, 0, 0];
for (let round = 0; round < 600; round++) {
  const row = new Array(30).fill(round);
  const isLate = round > 590;
  sums[0] += bytes(new Uint8Array(30).fill(round));
  sums[1] += signed(new Int16Array(30).fill(round));
  sums[2] += singles(new Float32Array(30).fill(round));
  sums[3] += aliased(row, isLate ? row : row.slice());
  sums[4] += sometimes(new Array(30).fill(round));
  sums[5] += grid(new Array(400).fill(isLate ? 0.5 : 1), isLate ? 20 : 8);
  sums[6] += pastTheEnd(new Int32Array(20), isLate ? 25 : 20);
}
console.log(sums.join(" "));
