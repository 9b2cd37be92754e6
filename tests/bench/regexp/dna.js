// Counts the variants of some motifs in a generated sequence, and then rewrites it.

const length = Number(process.argv[2] ?? 2000) * 1000;

let seed = 1;
function below(limit) {
  seed = (Math.imul(seed, 1103515245) + 12345) >>> 0;
  return Math.floor((seed / 2 ** 32) * limit);
}
const pick = (list) => list[below(list.length)];

const row = () => Array.from({ length: 60 }, () => pick(below(50) === 0 ? "BDHKMN" : "acgt")).join("");
const rows = Array.from({ length: length / 600 }, row);
const file = Array.from({ length: 10 }, (_, i) => `>part ${i}\n${rows.join("\n")}\n`).join("");

const MOTIFS = [
  /gattacag|ctgtaatc/gi,
  /[cgt]attacag|ctgtaat[acg]/gi,
  /g[acg]ttacag|ctgtaa[cgt]c/gi,
  /ga[acg]tacag|ctgta[cgt]tc/gi,
  /gat[acg]acag|ctgt[cgt]atc/gi,
  /tata[at]a[at]/g,
  /(?:cag){3,}/g,
  /atg(?:[acgt]{3}){4,8}?(?:taa|tag|tga)/g,
];

for (let round = 0; round < 8; round++) {
  const sequence = file.replace(/>.*\n|\n/g, "");
  const counts = MOTIFS.map((motif) => sequence.match(motif)?.length ?? 0);
  const rewritten = sequence
    .replace(/tHa[Nt]/g, "<4>")
    .replace(/aND|caN|Ha[DS]|WaS/g, "<3>")
    .replace(/a[NSt]|BY/g, "<2>")
    .replace(/<[^>]*>/g, "|")
    .replace(/\|[^|][^|]*\|/g, "-");
  if (round === 0) console.log(counts.join(" "), file.length, sequence.length, rewritten.length);
}
