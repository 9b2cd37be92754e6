// Compresses text with LZ77 and Huffman codes, and checks that it comes back.
const n = Number(process.argv[2] ?? 24);

const WORDS = "the quick brown fox jumps over a lazy dog while seven wizards quietly pack boxes of jam".split(" ");
const WINDOW = 4096;
const MIN_MATCH = 3;
const MAX_MATCH = 66;

let seed = 4711;
const randomInt = (limit) => (seed = (seed * 48271) % 2147483647) % limit;

function writeText(words) {
  const parts = [];
  for (let i = 0; i < words; i++) parts.push(WORDS[randomInt(WORDS.length)] + (randomInt(9) === 0 ? randomInt(100) : ""));
  return Uint8Array.from(parts.join(" "), (c) => c.charCodeAt(0));
}

function findMatches(bytes) {
  const heads = new Int32Array(1 << 12).fill(-1);
  const earlier = new Int32Array(bytes.length);
  const symbols = [];
  const remember = (at) => {
    const hash = ((bytes[at] << 8) ^ (bytes[at + 1] << 4) ^ bytes[at + 2]) & 0xfff;
    earlier[at] = heads[hash];
    heads[hash] = at;
  };
  for (let at = 0; at < bytes.length; ) {
    const limit = Math.min(MAX_MATCH, bytes.length - at - MIN_MATCH);
    let bestLength = 0;
    let bestDistance = 0;
    if (limit > 0) {
      remember(at);
      for (let from = earlier[at]; from >= 0 && at - from < WINDOW; from = earlier[from]) {
        let length = 0;
        while (length < limit && bytes[from + length] === bytes[at + length]) length++;
        if (length > bestLength) [bestLength, bestDistance] = [length, at - from];
      }
    }
    if (bestLength < MIN_MATCH) {
      symbols.push(bytes[at++]);
      continue;
    }
    symbols.push(256 + bestLength, bestDistance >> 6, bestDistance & 63);
    for (let i = 1; i < bestLength; i++) remember(at + i);
    at += bestLength;
  }
  return symbols;
}

function buildTree(symbols) {
  const counts = new Map();
  for (const symbol of symbols) counts.set(symbol, (counts.get(symbol) || 0) + 1);
  const nodes = [...counts].map(([symbol, weight]) => ({ symbol, weight, children: null }));
  while (nodes.length > 1) {
    nodes.sort((a, b) => b.weight - a.weight);
    const children = [nodes.pop(), nodes.pop()];
    nodes.push({ symbol: -1, weight: children[0].weight + children[1].weight, children });
  }
  return nodes[0];
}

function assignCodes(node, bits = 0, length = 0, codes = []) {
  if (node.children) node.children.forEach((child, bit) => assignCodes(child, (bits << 1) | bit, length + 1, codes));
  else codes[node.symbol] = { bits, length };
  return codes;
}

class BitStream {
  constructor(capacity) {
    this.bytes = new Uint8Array(capacity);
    this.position = 0;
  }

  write({ bits, length }) {
    while (length-- > 0) {
      this.bytes[this.position >> 3] |= ((bits >> length) & 1) << (this.position & 7);
      this.position++;
    }
  }

  readSymbol(tree) {
    let node = tree;
    for (; node.children !== null; this.position++) {
      node = node.children[(this.bytes[this.position >> 3] >> (this.position & 7)) & 1];
    }
    return node.symbol;
  }
}

function expand(stream, tree, size) {
  const bytes = new Uint8Array(size);
  for (let at = 0; at < size; ) {
    const symbol = stream.readSymbol(tree);
    if (symbol < 256) {
      bytes[at++] = symbol;
      continue;
    }
    const distance = (stream.readSymbol(tree) << 6) | stream.readSymbol(tree);
    for (let left = symbol - 256; left > 0; left--, at++) bytes[at] = bytes[at - distance];
  }
  return bytes;
}

let original = 0;
let compressed = 0;
for (let round = 0; round < n; round++) {
  const text = writeText(30000);
  const symbols = findMatches(text);
  const tree = buildTree(symbols);
  const codes = assignCodes(tree);
  const stream = new BitStream(text.length);
  for (const symbol of symbols) stream.write(codes[symbol]);
  original += text.length;
  compressed += Math.ceil(stream.position / 8);
  stream.position = 0;
  if (!expand(stream, tree, text.length).every((byte, i) => byte === text[i])) throw new Error("corrupt");
}
console.log(`${original} bytes to ${compressed}`);
