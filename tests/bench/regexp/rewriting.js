// Small replacements of the kinds that programs do all day, most of them with callbacks.

const rounds = Number(process.argv[2] ?? 150);

let seed = 1;
function below(limit) {
  seed = (Math.imul(seed, 1103515245) + 12345) >>> 0;
  return Math.floor((seed / 2 ** 32) * limit);
}
const pick = (list) => list[below(list.length)];

const PARTS = ["user", "name", "border", "top", "color", "max", "item", "count", "id"];
const dashed = Array.from({ length: 2000 }, () =>
  Array.from({ length: 1 + below(4) }, () => pick(PARTS)).join("-"),
);
const values = Object.fromEntries(PARTS.map((part) => [part, `<${part} & "co">`]));
const templates = dashed.map((name) => `  Dear {{ ${pick(PARTS)} }},  your ${name} is {{${pick(PARTS)}}}. `);

const ENTITIES = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };
const escapeHtml = (text) => text.replace(/[&<>"]/g, (character) => ENTITIES[character]);
const camelCase = (text) => text.replace(/-([a-z])/g, (_, letter) => letter.toUpperCase());
const snakeCase = (text) => text.replace(/([a-z])([A-Z])/g, "$1_$2");
const tidy = (text) => text.replace(/^\s+|\s+$/g, "").replace(/\s{2,}/g, " ");
const fill = (template) => template.replace(/\{\{\s*(\w+)\s*\}\}/g, (_, key) => values[key]);
const grouped = (number) => String(number).replace(/\B(?=(\d{3})+(?!\d))/g, ",");

let total = 0;
let last = "";
for (let round = 0; round < rounds; round++) {
  for (let i = 0; i < dashed.length; i++) {
    last = `${snakeCase(camelCase(dashed[i]))} ${escapeHtml(fill(tidy(templates[i])))} ${grouped(i * 7919)}`;
    total += last.length;
  }
}
console.log(total, last);
