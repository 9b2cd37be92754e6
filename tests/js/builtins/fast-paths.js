// Builtins that have a quicker way for the usual operands, on both sides of its limits.
let seed = 11;
const random = (limit) => (seed = (Math.imul(seed, 1664525) + 1013904223) | 0, (seed >>> 8) % limit);
function report(name, count, produce) {
  let hash = 0;
  for (let i = 0; i < count; i++) {
    let text;
    try { text = `${produce(i)}`; } catch (error) { text = error.name; }
    for (let j = 0; j < text.length; j++) hash = (hash * 31 + text.charCodeAt(j)) | 0;
  }
  console.log(name, hash);
}
const textOf = (parts, limit) => Array.from({ length: random(limit) }, () => parts[random(parts.length)]).join("");

// Digits of all ones and all zeros make the guesses of long division go wrong.
const bigOf = () => BigInt(`0x0${textOf(["fffffffffffffff", "000000000000000", "800000000000000", "7ffffffffffffff", "1"], 12)}`) * (random(2) ? 1n : -1n);
report("BigInt arithmetic", 1500, () => { const a = bigOf(), b = bigOf(); return [a * b, a / b, a % b]; });
report("BigInt text", 200, (i) => [BigInt("9".repeat(i * 3)), BigInt(`-1${"0".repeat(i)}`), BigInt(`${"7".repeat(i)}${i % 9 ? "" : "x"}`)]);

report("numbers from text", 1000, () => { const text = textOf([..."0011999.-+ex /:"], 11); return [+text, parseInt(text), Number(text)]; });
report("JSON numbers", 1000, () => 1 / JSON.parse(`${textOf(["-"], 2)}${1 + random(9)}${textOf([..."059"], 11)}.${textOf([..."01379"], 18)}${textOf(["e1"], 2)}`));
report("exponents", 500, () => { const x = (random(2e6) - 1e6) * 5 * 10 ** (random(30) - 18); return [x.toExponential(random(19)), x.toPrecision(1 + random(6))]; });
console.log([0, -0, 0.0005, 0.001, 0.9995, 1.0005, 999.9996, 1000, -1234567.8915, 1e15, 123456789012345.6, NaN].map((x) => x.toLocaleString("en-US")).join(" "));
report("dates", 500, (i) => { const date = new Date(i < 2 ? 8.64e15 * (2 * i - 1) : (random(1e7) - 5e6) * 10 ** random(10)); return [date.toISOString(), date.getUTCDay(), Date.parse(date.toISOString())]; });

report("search", 1000, () => { const text = textOf([..."aab"], 45), part = textOf([..."ab"], 6); return [text.indexOf(part, random(9)), text.includes(part), text + part === part + text]; });
report("case", 500, () => { const text = textOf([..."aZéÉÿµßΣσİǅ日\0 ", "𐐀", "\uffff"], 6); return [text.toUpperCase(), text.toLowerCase()]; });
report("normal forms", 200, (i) => textOf([..."aé\u0301λ½"], 5).normalize(["NFC", "NFD", "NFKC", "NFKD"][i % 4]));
report("URIs", 500, () => { const text = textOf([..."a/é日 #", "😀", "%41", "%2f", "%C3%A9", "%F0%9F%98%80", "\ud800", "%"], 5); return [encodeURI(text), encodeURIComponent(text), decodeURI(text), decodeURIComponent(text)]; });
report("JSON text", 300, () => JSON.stringify({ [textOf([..."abcdefgh\n"], 70)]: [[[[textOf([..."abcdefghijklmnop\"\x01é"], 90), {}]]]], b: 1 }, null, [0, 2, 10, "λ"][random(4)]));
console.log(String.fromCharCode(65, 255), String.fromCharCode(65, 256, -1, 65.5).length, String.fromCharCode());

report("tables", 40, (i) => {
  const set = new Set(Array.from({ length: i * 9 }, () => random(i % 2 ? 3 : 500)));
  for (let n = 0; n < 300; n++) random(2) ? set.add(random(60)) : set.delete(random(60));
  const other = new Set([1, 2, , 70.5, -0]);
  return [[...set], [...set.union(other)].length, [...other.intersection(set)], new Map([...set].map((x) => [x % 7, x])).size];
});
const rope = "a long enough piece of text, ".repeat(1) + String(seed);
console.log(["", "λa", "»a", rope, 1].map((item, _, all) => all.indexOf(typeof item === "string" ? `${item}!`.slice(0, -1) : item)));
console.log([1, , 3].toReversed(), [1, 2].with(0, 0.5), [1, 2, 3].toReversed(), Uint8Array.of(1, 255).indexOf(255), Int8Array.of(1, -1).indexOf(255));

for (const make of [() => ({ a: 1, b: 2 }), () => ({ a: 1.5, b: "x" }), () => ({}), () => ({ 2: 1, a: 1, [Symbol()]: 1 })]) {
  console.log(Object.values(make()), Object.entries(make()), Object.getOwnPropertyNames(make()), Object.getOwnPropertySymbols(make()).length,
    [Object.freeze, Object.seal, Object.seal, Object.freeze, Object.freeze].map((restrict) => Object.isFrozen(restrict(make()))));
}
const sparse = { 1e6: 1 };
Object.defineProperty(sparse, 5, { value: "fixed", enumerable: true });
for (const index of [5, 1e6, 7, 9e6]) sparse[index] = index;
Object.preventExtensions(sparse)[8] = 8;
console.log(sparse, Object.entries(sparse).length);
const described = () => Object.getOwnPropertyDescriptor(Object.defineProperty({}, "x", { value: 1 }), "x");
console.log(described(), described().enumerable);
Object.prototype.enumerable = true;
console.log(described().enumerable);
delete Object.prototype.enumerable;
const shared = { list: ["s"] };
const clone = structuredClone([...Array.from({ length: 100 }, () => ({ shared })), shared]);
console.log(clone[0].shared === clone[100], clone[99].shared !== shared, clone[50]);

const guarded = Object.create({ set b(value) { console.log("setter", value); } });
for (const target of [{}, {}, {}, { b: 0 }, Object.create(guarded), Object.create(guarded)]) console.log(Object.assign(target, { a: 1, b: 2 }, null, { c: 3 }));
class List extends Array {}
console.log(Array.from([1, , 3]), Array.from(new Set("aba")), List.from([1]), [[1, , 2], [[3]], 4, [0.5]].flat(), [[1], [[2, [3]]]].flat(2));
report("long JSON", 60, (i) => JSON.stringify(`${"x".repeat(240 + i)}${i % 3 ? "\n" : ""}${"é".repeat(i % 2 ? 300 : 0)}`));
report("JSON fractions", 8, (i) => JSON.parse(["[0.123456789,1.5,222222]", "1.123456789e", "[1.123456789e+2]", "1.123456789.5", "[1.123456789e1e]", "[1.5,2,3,4,5]", "[-0.000000000]", "1.123456789"][i]));
report("repeated keys", 40, (i) => {
  const record = { ["k".repeat(i)]: 1, [`${"k".repeat(i)}j`]: ["x", 1.5], 'a"b': 2, λ: 3 };
  const text = JSON.stringify([record, record, record, record], null, i % 2);
  return [text, JSON.stringify(JSON.parse(text.replace("kj", "kk")))];
});
const keysOf = (object) => { const keys = []; for (const key in object) keys.push(key); return keys; };
console.log(keysOf({ a: 1 }), keysOf({ a: 1 }));
for (const key of ["inherited", 0]) {
  Object.prototype[key] = 1;
  const keys = keysOf({ a: 1 }).join();
  delete Object.prototype[key];
  console.log(keys);
}
