// Layouts and shapes are found again after some of their siblings have been freed.
const collect = () => globalThis.$kiln?.gc();
const prototypes = Array.from({ length: 4 }, (_, id) => ({ id }));
function make(prototype, branch) {
  const object = Object.create(prototypes[prototype]);
  object.trunk = branch;
  object["branch" + branch] = prototype;
  if (branch === 3) Object.preventExtensions(object);
  return object;
}
const describe = (object) => `${object.id}:${Object.entries(object).join(";")}:${Object.isExtensible(object)}`;

for (let spared = 0; spared < 4; spared++) {
  let all = [];
  for (let i = 0; i < 16; i++) all.push(make(i >> 2, i & 3));
  const kept = all[spared * 5];
  const before = all.map(describe).join();
  all = [];
  collect();
  for (let i = 15; i >= 0; i--) all.unshift(make(i >> 2, i & 3));
  console.log(describe(kept), all.map(describe).join() === before);
}

// Names of every length around a word's, which differ only in their last character or their length.
const names = [];
for (let length = 1; length <= 10; length++) names.push("a".repeat(length), "a".repeat(length - 1) + "b");
console.log(eval(`var ${names.map((name, i) => `${name}=${i}`)};[${names}]+aaaaaaa`));
console.log(eval(String.raw`["", "\0", "\0\0", "a\0", "a"]`).map((text) => text.length).join());
