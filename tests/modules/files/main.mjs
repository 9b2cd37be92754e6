// Reading the files beside a module's own source.
import * as fs from "node:fs";
import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import greeter from "greeter";

process.nextTick(() => console.log("a tick runs after the reactions"));
Promise.resolve().then(() => console.log("a reaction"));

const here = dirname(fileURLToPath(import.meta.url));
console.log(fs.readdirSync(join(here, "texts")), fs.statSync(join(here, "texts", "one.txt")).size);
console.log(JSON.parse(fs.readFileSync(new URL("./package.json", import.meta.url))).version);
console.log(greeter("fr"), greeter.languages(), fs.existsSync(join(here, "absent.txt")));
console.log(pathToFileURL(fs.realpathSync(process.argv[1])).href === import.meta.url);
setImmediate(async () => console.log(await readFile(`${import.meta.dirname}/texts/two.txt`, "utf8")));
