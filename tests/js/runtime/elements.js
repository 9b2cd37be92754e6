// Elements move between the dense kinds and the sparse table without changing what they hold.
const kinds = [1, 2];
for (const value of [0.5, -0, "text"]) {
  kinds.push(value);
  console.log(kinds);
}

const backwards = [];
for (let i = 4999; i >= 0; i--) backwards[i] = i;
console.log(backwards.length, backwards.every((value, i) => value === i));

const byNumber = { name: "table" };
for (let i = 3000; i >= 0; i -= 2) byNumber[i] = i;
const keys = Object.keys(byNumber);
console.log(keys.length, keys.slice(0, 3), keys.slice(-2), 1 in byNumber, byNumber[2998]);

const strided = [];
for (let i = 0; i < 2000; i++) strided[i * 1000] = i;
console.log(strided.length, Object.keys(strided).length, strided[1999000]);
Object.defineProperty(strided, 5000, { configurable: false });
strided.length = 0;
console.log(strided.length, Object.keys(strided));

const queue = [];
let total = 0;
for (let i = 0; i < 20000; i++) {
  queue.push({ i }, { i });
  total += queue.shift().i;
}
while (queue.length > 0) total += queue.shift().i;
console.log(total);

const recent = {};
for (let id = 0; id < 40000; id++) {
  recent[id] = id;
  delete recent[id - 3];
}
console.log(recent);

const frozen = Object.freeze([1, , 3]);
frozen[0] = frozen[1] = frozen[3] = 9;
console.log(frozen, Object.isFrozen(frozen), Reflect.set(frozen, "length", 0));

const holey = [0, , 2];
const half = 0.5;
console.log(holey[half * 4], holey[1]);
Array.prototype[1] = "inherited";
console.log(holey[1], [...holey]);
delete Array.prototype[1];
