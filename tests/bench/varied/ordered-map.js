// Serves lookups from an AVL tree through a least-recently-used cache.
const n = Number(process.argv[2] ?? 1200000);

class TreeNode {
  constructor(key, value) {
    this.key = key;
    this.value = value;
    this.height = 1;
    this.left = null;
    this.right = null;
  }

  get tilt() {
    return heightOf(this.left) - heightOf(this.right);
  }

  refresh() {
    this.height = 1 + Math.max(heightOf(this.left), heightOf(this.right));
    return this;
  }
}

const heightOf = (node) => node?.height ?? 0;

function rotateLeft(node) {
  const top = node.right;
  node.right = top.left;
  top.left = node.refresh();
  return top.refresh();
}

function rotateRight(node) {
  const top = node.left;
  node.left = top.right;
  top.right = node.refresh();
  return top.refresh();
}

function balance(node) {
  if (node.tilt > 1) {
    if (node.left.tilt < 0) node.left = rotateLeft(node.left);
    return rotateRight(node);
  }
  if (node.tilt < -1) {
    if (node.right.tilt > 0) node.right = rotateRight(node.right);
    return rotateLeft(node);
  }
  return node.refresh();
}

class OrderedMap {
  root = null;
  size = 0;

  get(key) {
    let node = this.root;
    while (node && node.key !== key) node = key < node.key ? node.left : node.right;
    return node ? node.value : undefined;
  }

  set(key, value) {
    this.root = this.#insert(this.root, key, value);
  }

  #insert(node, key, value) {
    if (node === null) {
      this.size++;
      return new TreeNode(key, value);
    }
    if (key === node.key) node.value = value;
    else if (key < node.key) node.left = this.#insert(node.left, key, value);
    else node.right = this.#insert(node.right, key, value);
    return balance(node);
  }

  forEach(visit, node = this.root) {
    if (node === null) return;
    this.forEach(visit, node.left);
    visit(node.value, node.key);
    this.forEach(visit, node.right);
  }
}

function createCache(capacity, load) {
  const entries = new Map();
  const head = { key: -1, value: 0, previous: null, next: null };
  head.previous = head.next = head;
  let misses = 0;

  function unlink(entry) {
    entry.previous.next = entry.next;
    entry.next.previous = entry.previous;
  }

  return {
    get(key) {
      let entry = entries.get(key);
      if (entry) unlink(entry);
      else {
        misses++;
        if (entries.size === capacity) {
          entries.delete(head.previous.key);
          unlink(head.previous);
        }
        entry = { key, value: load(key), previous: null, next: null };
        entries.set(key, entry);
      }
      entry.next = head.next;
      entry.previous = head;
      head.next = head.next.previous = entry;
      return entry.value;
    },
    misses: () => misses,
  };
}

let seed = 99;
function random() {
  seed = (Math.imul(seed, 1103515245) + 12345) >>> 0;
  return seed / 2 ** 32;
}

const tree = new OrderedMap();
const cache = createCache(4096, (key) => tree.get(key) ?? -1);
let sum = 0;
for (let i = 0; i < n; i++) {
  const key = Math.floor(random() ** 3 * 100000);
  if (i % 4 === 0) tree.set(key, i % 1000);
  else sum += cache.get(key);
}

let hash = 0;
tree.forEach((value, key) => (hash = (hash * 31 + key + value) % 1000000007));
console.log(`keys ${tree.size}, height ${tree.root.height}, hash ${hash}`);
console.log(`misses ${cache.misses()}, sum ${sum}`);
