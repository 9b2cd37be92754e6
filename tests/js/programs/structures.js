// Linked lists, tries, graphs, ring buffers and the sorts that go with them.
const size = Number(process.argv[2] ?? 300);

let seed = 5;
const random = (limit) => (seed = (seed * 16807) % 2147483647) % limit;

class LinkedList {
  #head = null;
  #tail = null;
  static from(items) {
    const list = new this();
    for (const item of items) list.append(item);
    return list;
  }
  append(value) {
    const node = { value };
    node.next = null;
    if (this.#tail) this.#tail.next = node;
    else this.#head = node;
    this.#tail = node;
    return this;
  }
  reverse() {
    let previous = null;
    this.#tail = this.#head;
    for (let node = this.#head; node; ) [node.next, previous, node] = [previous, node, node.next];
    this.#head = previous;
    return this;
  }
  *[Symbol.iterator]() {
    for (let node = this.#head; node; node = node.next) yield node.value;
  }
}

function Trie() {
  this.children = {};
}
Trie.prototype.insert = function (word) {
  var node = this;
  for (var i = 0; i < word.length; i++) node = node.children[word[i]] || (node.children[word[i]] = new Trie());
  node.isWord = true;
};
Trie.prototype.count = function () {
  var total = this.isWord ? 1 : 0;
  for (var letter in this.children) total += this.children[letter].count();
  return total;
};

class RingBuffer {
  constructor(capacity = 4) {
    this.items = new Array(capacity);
    this.head = this.length = 0;
  }
  push(item) {
    if (this.length === this.items.length) {
      this.items = this.items.slice(this.head).concat(this.items.slice(0, this.head), new Array(this.length));
      this.head = 0;
    }
    this.items[(this.head + this.length++) % this.items.length] = item;
  }
  shift() {
    const item = this.items[this.head];
    this.items[this.head] = undefined;
    this.head = (this.head + 1) % this.items.length;
    this.length--;
    return item;
  }
}

function reachable(edges, start) {
  const depths = new Map([[start, 0]]);
  const queue = new RingBuffer();
  for (queue.push(start); queue.length; ) {
    const node = queue.shift();
    for (const next of edges.get(node) ?? []) {
      if (depths.has(next)) continue;
      depths.set(next, depths.get(node) + 1);
      queue.push(next);
    }
  }
  return Math.max(...depths.values());
}

function topologicalOrder(nodes) {
  const order = [];
  const visit = (node) => {
    if (node.visited) return;
    node.visited = true;
    node.needs.forEach(visit);
    order.push(node.id);
  };
  nodes.forEach(visit);
  return order;
}

function quickSort(items, low = 0, high = items.length - 1) {
  if (low >= high) return items;
  const pivot = items[(low + high) >>> 1];
  let i = low;
  let j = high;
  while (i <= j) {
    while (items[i] < pivot) i++;
    while (items[j] > pivot) j--;
    if (i <= j) [items[i++], items[j--]] = [items[j], items[i]];
  }
  quickSort(items, low, j);
  return quickSort(items, i, high);
}

function mergeSort(items, compare) {
  if (items.length < 2) return items;
  const left = mergeSort(items.slice(0, items.length / 2), compare);
  const right = mergeSort(items.slice(items.length / 2), compare);
  const merged = [];
  while (left.length && right.length) merged.push(compare(left[0], right[0]) <= 0 ? left.shift() : right.shift());
  return [...merged, ...left, ...right];
}

function insertionSort(items) {
  for (let i = 1; i < items.length; i++) {
    const item = items[i];
    let j = i - 1;
    for (; items[j] > item; j--) items[j + 1] = items[j];
    items[j + 1] = item;
  }
  return items;
}

function range(from, to) {
  return {
    [Symbol.iterator]: () => ({ next: () => (from < to ? { value: from++, done: false } : { done: true }) }),
  };
}

const numbers = Array.from(range(0, size), () => random(1000));
const words = numbers.map((number) => number.toString(7));
const digest = (items) => items.reduce((hash, item) => (hash * 31 + Number(item)) % 1000003, 0);

const trie = new Trie();
words.forEach(trie.insert, trie);
const edges = new Map();
for (const i of range(0, size * 2)) {
  const from = i % size;
  if (!edges.has(from)) edges.set(from, []);
  edges.get(from).push(random(size + 9));
}
const tasks = numbers.map((_, id) => ({ id, needs: [] }));
for (const task of tasks.slice(0, -1)) task.needs.push(tasks[task.id + 1 + random(size - task.id - 1)]);

console.log(digest([...LinkedList.from(numbers).reverse()]), digest([...LinkedList.from(words)]), trie.count());
console.log(reachable(edges, 0), digest(topologicalOrder(tasks)));
console.log(digest(quickSort([...numbers])), digest(quickSort([...words])), quickSort(Float64Array.from(numbers))[9]);
console.log(digest(mergeSort(words, (a, b) => a.length - b.length)), digest(insertionSort(numbers.slice(0, 2000))));
