// Literals, which a build compiles by LLVM, on subjects that take each kind of machine code.

function show(pattern, subject) {
  // The suffix makes the same subject UTF-16.
  const results = [subject, `${subject}\nж`].map((text) => {
    const found = pattern.exec(text);
    pattern.lastIndex = 0;
    return found && [found.index, ...found.map((part) => (part?.length > 24 ? part.length : part))];
  });
  console.log(String(pattern), JSON.stringify(results));
}

const filler = "the quick brown fox, ÿ and é; ".repeat(3);
show(/needle/, `${filler}needl needle`);
show(/[é-ÿ]{2}|\d\d/, `${filler}7 éÿ`);
show(/^#+ (.*)$/m, `${filler}\n## a title that is longer than a block\nrest`);
show(/^\s+|\s*$/, `${filler}  `);
show(/"((?:[^"\\]|\\.)*)"/, `${filler}"a \\" b ${filler}" c"`);
show(/<!--[\s\S]*?-->/, `<!-- ${filler} -> --> -->`);
show(/(\w+)@(\w+)\.(?:com|org)\b/i, `${filler}a@b.comx ada@Example.ORG`);
show(/(?:if|in|for|while|do|else|try|\d+|=+|(;))\s/y, "while (x)");
show(/(?<![\d.])(\d{1,3})(?:\.(\d{1,3})){3}(?!\d)/, "1.2.3.4567 10.0.255.7");
show(/(?=(a+))a*b\1/, "baaabac");
show(/(['"]).*?\1|(z)\2/i, `Zz 'a"b'`);
show(/(?<=\1(\w))c/, "abc bbc");
show(/\p{Lu}\p{Ll}+|😀{2}/u, "été Été");
show(/(?:(a)|(b)|c)*?d/, "abcabd");
show(/(a*)*b{6,}/, "aabbbbb aabbbbbbb");

// Each round of these loops leaves a choice, so the stack must grow several times.
const long = "ab".repeat(100000);
show(/^(?:a|ab|b)*c/, `${long}c`);
show(/^(?:(a)|(b))+ab$/m, long);

// Hot patterns outnumber those that keep their machine code, and the first is then used again.
const first = new RegExp("^0-(x+)");
let found = first.test("0-x") ? 1 : 0;
for (let i = 1; i < 4200; i++) found += new RegExp(`^${i}-`).test(`${i}-x`) ? 1 : 0;
console.log(found, first.exec("0-xxy")[1]);
