// Renders generated Markdown: anchored rules take blocks off the front of the text, and a chain of
// replacements does the spans.

const rounds = Number(process.argv[2] ?? 40);

let seed = 1;
function below(limit) {
  seed = (Math.imul(seed, 1103515245) + 12345) >>> 0;
  return Math.floor((seed / 2 ** 32) * limit);
}
const pick = (list) => list[below(list.length)];

const WORDS = "the a of compiler turns each loop into fast code when types stay stable & <small>".split(" ");
const words = (count) => Array.from({ length: count }, () => pick(WORDS)).join(" ");
const span = () =>
  pick([
    () => words(3 + below(12)),
    () => words(3 + below(12)),
    () => `**${words(2)}**`,
    () => `_${words(1 + below(3))}_`,
    () => `\`${words(1)}()\``,
    () => `[${words(2)}](https://example.com/${below(999)} "${words(1)}")`,
  ])();
const line = () => Array.from({ length: 1 + below(4) }, span).join(" ");
const lines = (prefix) => Array.from({ length: 1 + below(4) }, () => prefix + line()).join("\n");
const block = () =>
  pick([
    () => `${"#".repeat(1 + below(4))} ${words(4)}`,
    () => lines(""),
    () => lines(""),
    () => lines("- "),
    () => lines("> "),
    () => `\`\`\`js\n${lines("  ")}\n\`\`\``,
    () => "---",
  ])();
const text = `${Array.from({ length: 3000 }, block).join("\n\n")}\n`;

const ESCAPES = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };
const escapeHtml = (raw) => raw.replace(/[&<>]/g, (character) => ESCAPES[character]);
const spans = (raw) =>
  escapeHtml(raw)
    .replace(/(`+)([^`]+?)\1/g, "<code>$2</code>")
    .replace(/\*\*(?=\S)([\s\S]*?\S)\*\*/g, "<strong>$1</strong>")
    .replace(/\b_((?:__|[^_])+?)_\b/g, "<em>$1</em>")
    .replace(/\[([^\]]*)\]\((\S+?)(?:\s+"([^"]*)")?\)/g, '<a href="$2" title="$3">$1</a>');
const items = (list) => list.split(/^[-*+] +/m).map((item) => `<li>${spans(item)}</li>`);

const BLOCKS = [
  [/^\n+/, () => ""],
  [/^ {0,3}(`{3,})([^`\n]*)\n([\s\S]*?)\n\1 *(?:\n|$)/, (m) => `<pre>${escapeHtml(m[3])}</pre>`],
  [/^ {0,3}(#{1,6}) +(.*?) *#* *(?:\n|$)/, (m) => `<h${m[1].length}>${spans(m[2])}</h${m[1].length}>`],
  [/^ {0,3}(?:(?:- *){3,}|(?:\* *){3,})(?:\n|$)/, () => "<hr>"],
  [/^(?: {0,3}> ?[^\n]*\n)+/, (m) => `<blockquote>${spans(m[0].replace(/^ *> ?/gm, ""))}</blockquote>`],
  [/^(?:[-*+] +[^\n]+\n)+/, (m) => `<ul>${items(m[0]).join("")}</ul>`],
  [/^[^\n]+(?:\n(?!#|>|[-*+] |```)[^\n]+)*/, (m) => `<p>${spans(m[0])}</p>`],
];

function render(rest) {
  const parts = [];
  while (rest !== "") {
    for (const [rule, emit] of BLOCKS) {
      const found = rule.exec(rest);
      if (found === null) continue;
      parts.push(emit(found));
      rest = rest.substring(found[0].length);
      break;
    }
  }
  return parts.join("");
}

let html = "";
for (let round = 0; round < rounds; round++) html = render(text);
console.log(html.length, html.match(/<\w+/g).length, html.slice(-60));
