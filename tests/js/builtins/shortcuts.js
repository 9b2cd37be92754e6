// The edges of the builtins' fast paths.
const show = (...values) => console.log(...values);

show([0.1, -0.25, 1234.5678, 0.00005, 99999999999.9999, 1e11 + 0.5, 0.30000000000000004, 1e-7, -7.0001].map(String));
show(["1.5e", "+.5", "-.", "1e400", "-1e-400", "Infinityx", "-Infinity", "inf", "nan", "+-1", "1_0", "5."].map((s) => [parseFloat(s), Number(s)]));
show(["007", "999999999", "4294967296", "12a", "", "0x1f", "0"].map((s) => parseInt(s)));

const bigs = [0n, 1n, -1n, 2n ** 60n, -(2n ** 60n) + 1n, 2n ** 63n, -(2n ** 63n), 10n ** 18n * 5n, 2n ** 120n - 1n, -(2n ** 126n)];
for (const a of bigs) show(String(a), Number(a), bigs.map((b) => (b ? `${a * b} ${a / b} ${a % b} ${a < b}` : a + b)).join("|").length, a / -1n, a % 7n);

const ascii = Array.from({ length: 128 }, (_, i) => String.fromCharCode(i));
const texts = [...ascii, "", "ab", "Ab", "aB", "a b", "a\0b", "abc", "ab_", "é", "ae", "aé", "a1", "a10", "a2"];
const { compare } = new Intl.Collator();
show(texts.every((a) => texts.every((b) => a.localeCompare(b) === compare(a, b))));

const record = { a: 1, b: "two", c: 3.5, d: [4], e: 5, f: 6 };
for (let i = 0; i < 3; i++) show({ z: 0, ...record }, { ...record, b: i }, { a: 0, ...record, ...{ g: 7 } });
const pruned = { ...record };
delete pruned.b;
pruned.b = "last";
show(pruned, Object.hasOwn(pruned, "b"), delete pruned.a, pruned, delete pruned.e, pruned);
const hidden = Object.defineProperty({ a: 1, b: 2 }, "c", { get: () => 3, enumerable: true });
show(delete hidden.a, hidden, hidden.c);

show([0.5, ...[1, 2]], [1, ...[0.5], ..."a", ...[2]], [1, 2].concat([1.5], [, "x"]), [1.5].concat([, 1]));
const long = Array.from({ length: 40 }, (_, i) => i % 20);
show([0, 7, 8, 19, 20].map((x) => [long.indexOf(x), long.indexOf(x, 9), long.includes(x, 33)].join()));
show("abcabc".lastIndexOf("bc", 3), "abc".lastIndexOf(""), "abc".lastIndexOf("λ"), "abé".split("", 2), "aλ".split(""));
show(Buffer.from("0aFFz0", "hex"), Buffer.from("QUJD RA==QQ", "base64"), Buffer.from([0, 159, 255]).toString("hex"));

const frozen = new Proxy(Object.freeze({ x: 1 }), { get: () => 2 });
try {
  frozen.x;
} catch (error) {
  show(error.name);
}
const receiver = new Proxy({ get self() { return this; } }, {});
show(receiver.self === receiver, "self" in receiver);

(async () => {
  const own = Promise.resolve(1);
  own.then = (fulfil) => fulfil("own then");
  show(await Promise.all([own, Promise.resolve(2)]), await Promise.allSettled([1, Promise.reject(2)]));
  const { then } = Promise.prototype;
  let calls = 0;
  Promise.prototype.then = function (...handlers) {
    calls++;
    return then.apply(this, handlers);
  };
  show(await Promise.all([Promise.resolve(3)]), calls);
})();

const shared = { list: [1, , "x"], wide: record };
shared.self = shared;
const cloned = structuredClone([shared, shared]);
show(cloned, cloned[0] === cloned[1], cloned[0].self === cloned[0], cloned[0].wide.d !== record.d, structuredClone([shared, new Map([[1, shared]])]));
const wide = "λ".repeat(7) + "abcλ".repeat(5);
show(["a", "cλa", "λ", "λλa", "é", "abcλabd"].map((s) => [wide.indexOf(s), wide.indexOf(s, 9), wide.indexOf(s, 23)].join()));
