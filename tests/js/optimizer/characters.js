// Indexing and iterating strings of both widths, ropes, and positions outside them.
function describe(text) {
  let out = "";
  for (const character of text) out += character.length + (character === "a" ? "!" : "");
  for (let i = -1; i <= text.length; i++) out += `${text[i] === undefined ? "_" : text[i] === "b"}${text.charAt(i).length}`;
  let total = 0;
  for (let i = 0; i <= text.length; i++) total += text.charCodeAt(i) || 1000;
  return out + total + String.fromCharCode(text.length + 0x10061);
}
for (const text of ["", "ab", "aé€b", "a😀b\ud800", "a".repeat(20) + "€b".repeat(8)]) console.log(describe(text));
