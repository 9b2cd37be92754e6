// Hash functions, generators and codecs that work at the edges of the integer types.
const size = Number(process.argv[2] ?? 300);

function javaHash(text) {
  let hash = 0;
  for (let i = 0; i < text.length; i++) hash = ((hash << 5) - hash + text.charCodeAt(i)) | 0;
  return hash;
}

function fnv(text) {
  let hash = 0x811c9dc5;
  for (const c of text) hash = ((hash ^ c.codePointAt(0)) * 0x01000193) >>> 0;
  return hash;
}

function djb(text) {
  let hash = 5381;
  for (let i = text.length; i; ) hash = (hash * 33) ^ text.charCodeAt(--i);
  return hash >>> 0;
}

function adler(bytes) {
  let a = 1;
  let b = 0;
  bytes.forEach((byte) => {
    a = (a + byte) % 65521;
    b = (b + a) % 65521;
  });
  return b * 65536 + a;
}

function mulberry(state) {
  return function () {
    let t = (state += 0x6d2b79f5);
    t = Math.imul(t ^ (t >>> 15), t | 1);
    t ^= t + Math.imul(t ^ (t >>> 7), t | 61);
    return ((t ^ (t >>> 14)) >>> 0) / 4294967296;
  };
}

function wideLcg(count) {
  let state = 1n;
  for (let i = 0; i < count; i++) state = (state * 6364136223846793005n + 1442695040888963407n) & 0xffffffffffffffffn;
  return Number(state >> 40n);
}

const rotateRight = (x, bits) => (x >>> bits) | (x << (32 - bits));
function compress(state, view, offset) {
  const w = new Array(32);
  for (let i = 0; i < 16; i++) w[i] = view.getUint32(offset + i * 4);
  for (let i = 16; i < 32; i++) w[i] = (w[i - 16] + (rotateRight(w[i - 15], 7) ^ (w[i - 2] >>> 3)) + w[i - 7]) >>> 0;
  let [a, b, c, d] = state;
  for (let i = 0; i < 32; i++) {
    const mixed = d + rotateRight(a, 6) + ((a & b) ^ (~a & c)) + w[i];
    [a, b, c, d] = [mixed >>> 0, a, (b + mixed) >>> 0, c];
  }
  [a, b, c, d].forEach((word, i) => (state[i] += word));
}

const ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
function base64(bytes) {
  let text = "";
  for (let i = 0; i < bytes.length; i += 3) {
    const group = (bytes[i] << 16) | (bytes[i + 1] << 8) | bytes[i + 2];
    for (let shift = 18; shift >= 0; shift -= 6) text += ALPHABET.charAt((group >> shift) & 63);
  }
  return text;
}

class HashTable {
  constructor() {
    this.buckets = new Array(8);
    this.count = 0;
  }
  bucketOf(key) {
    return (this.buckets[Math.abs(javaHash(key)) % this.buckets.length] ||= []);
  }
  add(key, amount) {
    const entry = this.bucketOf(key).find(([known]) => known === key);
    if (entry) return void (entry[1] += amount);
    this.bucketOf(key).push([key, amount]);
    if (++this.count <= this.buckets.length * 0.75) return;
    const old = this.buckets;
    this.buckets = new Array(old.length * 2);
    for (const bucket of old) if (bucket) for (const pair of bucket) this.bucketOf(pair[0]).push(pair);
  }
}

const next = mulberry(9);
const bytes = new Uint8Array(size * 64 + 1).map(() => next() * 256);
const state = new Uint32Array([1, 2, 3, 4]);
const view = new DataView(bytes.buffer);
for (let offset = 0; offset + 64 <= view.byteLength; offset += 64) compress(state, view, offset);
const text = base64(bytes);
const table = new HashTable();
for (let i = 0; i < size * 4; i++) table.add(text.substr(i, 2), i);
console.log(javaHash(text), fnv(text), djb(text), adler(bytes), wideLcg(size), state.join(), table.count);
