#!/usr/bin/env node
// A command-line tool with assets: it lists the commonest words of a text, but for the stop words
// of its language. toolchain.toml embeds those, so the executable needs no other file.
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";

const wordsOf = (text) => text.toLowerCase().match(/\p{L}+/gu) ?? [];
const readAsset = (name) => readFileSync(new URL(name, import.meta.url), "utf8");

function main() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      top: { type: "string", default: "10" },
      language: { type: "string", default: "en" },
      help: { type: "boolean" },
    },
  });
  if (values.help || positionals.length === 0) {
    console.log("usage: wordfreq [--top COUNT] [--language en|de] FILE...");
    return;
  }

  const stopWords = new Set(wordsOf(readAsset(`stop-words/${values.language}.txt`)));
  const counts = new Map();
  for (const file of positionals)
    for (const word of wordsOf(readFileSync(file, "utf8")))
      if (!stopWords.has(word)) counts.set(word, (counts.get(word) ?? 0) + 1);

  const ranked = [...counts].sort((a, b) => b[1] - a[1]);
  for (const [word, count] of ranked.slice(0, Number(values.top))) console.log(`${count} ${word}`);
}

try {
  main();
} catch (error) {
  console.error(`wordfreq: ${error.message}`);
  process.exitCode = 1;
}
