// Each pattern runs on a Latin-1 subject and on a UTF-16 one.
const cases = [
  [/(a|ab)(c|bcd)(d*)/, "abcd"],
  [/(z)((a+)?(b+)?(c))*/, "zaacbbbcac"],
  [/(a*)*b|(a*)+/, "aaa"],
  [/(?:a{0,2}?){2,3}b/, "aaab"],
  [/(?:|a){2,}c/, "aac"],
  [/<.+?>(\w{2,3})\b/, "<a><b>xyz <"],
  [/(?=(a+))a*b\1/, "baaabac"],
  [/(.*?)a(?!(a+)b\2c)\2(.*)/, "baaabaac"],
  [/(?<=(\d+)(\d+))x/, "1053x"],
  [/(?<!\$)\b\d+/, "$10 20"],
  [/(?<=\1(a))b/, "aab"],
  [/^b.$/m, "a\nbc\nd"],
  [/\s+$/m, "a  b \t\nc"],
  [/(?<n>a)x|(?<n>b)\k<n>/, "bb"],
  [/a(?i:b(?-i:c))d/, "aBCd aBcd"],
  [/[à-ÿ]+(k)\1/i, "ÀÿkK"],
  [/\u212a\w/iu, "k\u017f"],
  [/\u212a/i, "k"],
  [/^.{2}\ud83d/u, "😀😀\ud83d"],
  [/\ude00/u, "😀"],
  [/.*(.)!/u, "a😀!"],
  [/\p{Script=Greek}+\P{L}/u, "abc αβγ!"],
  [/[\p{L}--[a-z]]+/v, "abCDé"],
  [/[\q{abc|ab|}x]c/v, "abc"],
  [/\p{RGI_Emoji}/v, "a👍🏽"],
  [/"(?:[^"\\]|\\.)*"/, 'say "a long string \\" with an escape ÿ in it" twice'],
  [/(?:[a-c]|d)+cd/, "abcdabcdabcdabcdabcdabx"],
  [/\b\w+ing\b/, "nothingness, kingdoms and then singing"],
  [/\8\07\c]{/, "8\x07\\c]{"],
];
for (const [pattern, subject] of cases) {
  const results = [subject, subject + "\n\u4e00"].map((text) => {
    const match = pattern.exec(text);
    return JSON.stringify(match && [match.index, ...match]);
  });
  console.log(String(pattern), results.join(" "));
}

for (const [source, flags] of [["("], ["a**"], ["[b-a]"], ["\\p{Nope}", "u"], ["a", "uv"]]) {
  try {
    new RegExp(source, flags);
  } catch (error) {
    console.log(error.name, error.message);
  }
}

// Searches and runs work in blocks, so try each place relative to the end of a block.
for (const pattern of [/needle|NAIL/i, /^n\w+$/m, /ÿ[^\n]*e/, /一?ne/]) {
  const found = [];
  for (const filler of ["-", "\u0100"]) {
    for (let before = 0; before < 36; before += 5) {
      for (const after of [0, 1, 17]) {
        const match = pattern.exec(`${filler.repeat(before)}ÿ\nneedle${"\n".repeat(after)}`);
        found.push(match?.index ?? "-");
      }
    }
  }
  console.log(String(pattern), found.join(""));
}

// Neither needs time or native stack in proportion to the square of the length.
console.log(/\s+$/.test(" ".repeat(200000) + "x"), /^(?:a|ab)*$/.test("ab".repeat(100000)));
