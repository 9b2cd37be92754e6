// Classes made many times share their compiled code, and each instance keeps its own prototype.
function makeClass(step) {
  class Counter {
    constructor(start) { this.value = start; }
    next() { return new Counter(this.value + step); }
    get doubled() { return this.value * 2 + step; }
  }
  return Counter;
}
function drive(a, b) {
  let total = 0;
  for (let i = 0; i < 20; i++) {
    a = a.next();
    b = b.next();
    total += a.doubled - b.doubled;
  }
  return [total, a.constructor === b.constructor];
}
for (let round = 1; round < 4; round++) {
  const First = makeClass(round), Second = makeClass(10 * round);
  console.log(drive(new First(1), new Second(2)), drive(new First(1), new First(5)));
}

// Two classes with one layout, met in either order.
class Cat { constructor(n) { this.n = n; } speak() { return "m" + this.n; } }
class Dog { constructor(n) { this.n = n; } speak() { return "w" + this.n; } }
function chorus(animals) {
  let text = "";
  for (const animal of animals) text += animal.speak();
  return text;
}
console.log(chorus([new Dog(1), new Cat(2), new Dog(3)]), chorus([new Cat(4), new Dog(5)]));

// An object that becomes a prototype in the middle of a loop.
function share(base) {
  let total = 0;
  for (let i = 0; i < 6; i++) {
    base.x += 1;
    if (i === 3) total += Object.create(base).x * 100;
    base.x += 1;
    total += base.x;
  }
  return total;
}
console.log(share({ x: 0 }));
