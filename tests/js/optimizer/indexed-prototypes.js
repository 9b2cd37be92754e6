// An element on some prototype matters to arrays only once one of them may inherit it.
function fill(list) {
  list[0] = 1;
  list[2] = 3;
  list.push(4);
  const [, second] = list;
  return `${list[1]} ${second} ${1 in list} ${list[7]} ${Object.keys(list)}`;
}
function repeat(make) {
  let last;
  for (let i = 0; i < 2000; i++) last = fill(make());
  return last;
}

console.log(repeat(() => []));
const indexed = Object.create(Array.prototype, { 1: { value: "one", writable: true }, 2: { set() {} } });
console.log(Object.create(indexed)[1], Object.create(new Proxy({}, { get: () => "any" }))[5]);
console.log(repeat(() => []));
console.log(fill(Object.setPrototypeOf([], indexed)));
console.log(repeat(() => []));
