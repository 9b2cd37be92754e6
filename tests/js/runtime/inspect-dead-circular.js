// An object that was numbered as circular may die before inspection ends. No other may get its number.
const { inspect } = require('node:util');

const holder = {};
for (let i = 0; i < 400; i++) {
  Object.defineProperty(holder, `p${i}`, {
    enumerable: true,
    get() {
      const fresh = { link: null, filler: new Array(8).fill(i).join() };
      if (i % 2 === 0) fresh.link = fresh;
      return fresh;
    },
  });
}
const numbers = [...inspect(holder, { getters: true }).matchAll(/<ref \*(\d+)>/g)].map((match) => match[1]);
console.log(numbers.length, new Set(numbers).size);
