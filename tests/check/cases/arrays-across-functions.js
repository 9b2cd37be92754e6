// Indices and arrays that pass through calls.
function at(list, index) {
  return list[index]; // expect: out-of-bounds-read
}
function last(list) {
  return list[list.length]; // expect: out-of-bounds-read
}
function sumFirst(list, count) {
  let sum = 0;
  for (let i = 0; i <= count; i++) sum += list[i]; // expect: out-of-bounds-read
  return sum;
}
function sumBackwards(list) {
  let sum = 0;
  for (let i = list.length; i > 0; i--) sum += list[i]; // expect: out-of-bounds-read
  return sum;
}
function steps(list) {
  const count = list.length;
  let sum = 0;
  let i = 0;
  while (i < count) {
    sum += list[i + 1] - list[i]; // expect: out-of-bounds-read
    i++;
  }
  return sum;
}
const primes = [2, 3, 5, 7];
for (let i = 0; i <= primes.length; i++) at(primes, i);
for (let i = 0; i < 6; i++) console.log(primes[i] > 0); // expect: out-of-bounds-read
console.log(last(primes), sumFirst(primes, primes.length), sumBackwards(primes), steps(primes));

function put(table, id, value) {
  table[id] = value; // expect: sparse-array
}
const byId = [];
put(byId, 1, "first");
put(byId, 9000000, "last");

function allocate(size) {
  return new Array(size); // expect: holey-array
}
function markOdd(flags) {
  for (let i = 0; i < flags.length; i++) if (i % 2) flags[i] = true;
}
markOdd(allocate(100));

const reversed = [];
for (let i = 9; i >= 0; i--) reversed[i] = i; // expect: holey-array

function drop(list, index) {
  delete list[index]; // expect: holey-array
}
drop([1, 2, 3], 1);

function isVowel(letter) {
  const vowels = ["a", "e", "i", "o", "u"]; // expect: allocation-in-loop
  return vowels.includes(letter);
}
console.log([..."some text"].filter(isVowel));

const slots = Array(20); // expect: holey-array
slots[3] = 1;

const letters = { 0: "a", 1: "b", length: 2 };
for (let i = 0; i < letters.length; i++) console.log(letters[i]); // expect: array-like

for (let i = 0; i < 1000; i++) {
  const counts = new Int32Array(16); // expect: allocation-in-loop
  counts[i & 15]++;
}

for (let i = primes.length - 1; i >= 0; i--) console.log(primes[i - 1] * 2); // expect: out-of-bounds-read
