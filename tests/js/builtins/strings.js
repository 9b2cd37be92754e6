// String methods on Latin-1 and two-byte text.
for (const text of ["  Straße, café, ÿµ  ", "ΟΔΟΣ İ ǅ ﬃ \u{10400} a,b,,c\ud800"]) {
  console.log([text.toUpperCase(), text.toLowerCase(), text.trim(), text.split(","), text.split("", 3),
    text.padStart(30, "\u2603-"), text.padEnd(28), text.slice(-6, -1), text.substring(5, 2), text.substr(-4, 2),
    text.replace(",", "[$&|$`|$$|$1]"), text.replaceAll(",", (match, at) => at), text.toWellFormed(),
    text.indexOf(",", 9), text.lastIndexOf(","), text.repeat(2).length, escape(text),
    ["NFC", "NFD", "NFKC", "NFKD"].map((form) => text.normalize(form).length).join()]);
}
console.log("abc".replaceAll("", "_"), ("a".repeat(5000) + "b").indexOf("a".repeat(900) + "b"));
console.log(encodeURI("a b/ü?\u{1F600}"), encodeURIComponent("a/b"), decodeURI("%2F%41%E2%98%83"));

const words = ["b", "A", "a", "B", "é", "e", "f", "Z", "ab", "a b", "a-b", "_x", "10", "9", "è", "E", ""];
console.log(words.toSorted((a, b) => a.localeCompare(b)).join("|"));
console.log(["a10", "a9", "a010b"].sort((a, b) => a.localeCompare(b, "en", { numeric: true })),
  "a".localeCompare("Á", "en", { sensitivity: "base" }));
console.log(new Uint8Array([1, 254, 255, 4]).toBase64(), Uint8Array.fromBase64("Af7/ BA==").toHex());

// Repetitive text, where the searches change method.
const needle = "a".repeat(3000) + "b";
const haystack = "a".repeat(90000) + "b" + "a".repeat(90000);
console.log(haystack.lastIndexOf(needle), haystack.lastIndexOf(needle + "c"), haystack.lastIndexOf(needle, 86999),
  haystack.indexOf("a".repeat(3000) + "ba"), haystack.indexOf("a".repeat(3000) + "ca"));
for (const text of ["Zebra@[`{ éÉ and a good deal more", "Grüße aus Köln, ÿ und µ, über alles", "AZaz@[`{ λΣ Ǆ Ａ\u8061 long enough ΟΔΟΣ", "λa\u0141\u0161 Mixed Case of two-byte text"])
  console.log(text.toUpperCase(), text.toLowerCase());
// A character that is normal in one form, or alone, may not be so in another or after a letter.
for (let round = 0; round < 2; round++) {
  const texts = ["aλ", "λé", "λe", "\u0301", "λe\u0301", "λﬁ", "가", "\u1100", "\u1161", "\u1100\u1161", "\u11a8", "가\u11a8",
    "λ\u0316", "λ\u0334", "λ\u0316\u0334", "\u0b47", "\u0b3e", "\u0b47\u0b3e", "\u212b", "\ud835", "\udc00", "\ud835\udc00"];
  for (const form of ["NFC", "NFD", "NFKC", "NFKD"]) console.log(texts.map((text) => escape(text.normalize(form))).join(" "));
}
