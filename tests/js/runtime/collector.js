// Young cells that only old ones refer to must survive.
function churn() {
  let last;
  for (let i = 0; i < 30000; i++) last = [i, { i }];
  return last;
}

const large = new Array(5000).fill(null);
const dictionary = {};
for (let i = 0; i < 2000; i++) dictionary["key" + i] = null;
let captured = null;
const remember = (value) => (captured = value);
const generator = (function* () {
  for (let held = null; ; ) held = yield held;
})();
generator.next();
const reparented = {};

for (let round = 0; round < 3; round++) {
  churn();
  for (let i = round; i < large.length; i += 97) large[i] = { round };
  for (let i = round; i < 2000; i += 97) dictionary["key" + i] = [round];
  large.unshift(large.pop());
  remember({ text: "round " + round });
  Object.setPrototypeOf(reparented, { ["fresh" + round]: [round] });
  const sent = generator.next({ round }).value;
  churn();
  console.log(
    large.reduce((sum, cell) => sum + (cell ? cell.round + 1 : 0), 0),
    Object.values(dictionary).reduce((sum, cell) => sum + (cell ? cell[0] + 1 : 0), 0),
    captured.text,
    reparented["fresh" + round],
    sent,
  );
}

// Classes that die give their shapes back, and a later class may get the same index.
let checksum = 0;
for (let i = 0; i < 3000; i++) {
  const Made = class {
    constructor() {
      this["field" + (i % 50)] = 0;
      this.value = i;
    }
    twice() {
      return 2 * this.value;
    }
  };
  checksum += new Made().twice();
}
console.log(checksum);
