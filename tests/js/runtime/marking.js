// Moves old objects, shapes and code about while a full collection is marking.
let seed = 7;
const random = (limit) => (seed = (seed * 16807) % 2147483647) % limit;

const long = Array.from({ length: 3000 }, (_, id) => ({ id }));
const boxes = Array.from({ length: 200 }, (_, id) => ({ item: { id: -id } }));
const weak = new WeakMap();
const growing = Array.from({ length: 100 }, () => ({}));
const functions = [];
let sum = 0;
for (let step = 0; step < 12000; step++) {
  // For a moment, a local is the only reference.
  const box = boxes[random(boxes.length)];
  const at = random(long.length);
  const item = box.item;
  box.item = long[at];
  long[at] = item;

  if (step % 97 === 0) long.push(long.shift());
  if (step % 401 === 0) long.reverse();
  if (step % 53 === 0) {
    long.push({ id: 0 }, [step]);
    long.length -= 2;
  }
  if (step % 7 === 0) weak.set(item, { of: item.id });
  sum += weak.get(box.item)?.of ?? 0;

  // An old object takes a shape that only dead ones have had.
  const index = random(growing.length);
  const object = growing[index];
  if (!("a" in object)) object.a = 1;
  else if (!(`k${index % 9}` in object)) object[`k${index % 9}`] = 2;
  else growing[index] = {};
  sum += Object.keys(object).join().length;

  if (step % 40 === 0) functions[random(8)] = new Function("x", `return { p${step}: x }.p${step} + "${step}".length`);
  sum += functions[random(8)]?.(1) ?? 0;
}
for (const { id } of [...long, ...boxes.map((box) => box.item)]) sum += id;
console.log(sum);
