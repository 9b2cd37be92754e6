// The first indexed prototype leaves arrays alone, and the second does not.
function read(list) {
  return `${list[1]} ${arguments[1]}`;
}
function repeat() {
  let last;
  for (let i = 0; i < 2000; i++) last = read([i]);
  return last;
}

Object.create([5, 6]);
console.log(repeat());
Object.prototype[1] = "inherited";
console.log(repeat());
