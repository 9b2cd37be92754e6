const { family, on, words } = require("./lib/harness.js");

const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "kiln-bench-"));
process.on("exit", () => fs.rmSync(folder, { recursive: true }));
const text = (size) => words(size).join("\n");
function file(size) {
  const name = path.join(folder, `${size}.txt`);
  fs.writeFileSync(name, text(size));
  return name;
}
function files(size) {
  const name = fs.mkdtempSync(path.join(folder, "many"));
  for (let i = 0; i < Math.min(size, 500); i++) fs.writeFileSync(path.join(name, `${i}.txt`), "");
  return name;
}
family({
  "read-text": on(file, (name) => fs.readFileSync(name, "utf8").length),
  "read-bytes": on(file, (name) => fs.readFileSync(name).length),
  "read-promise": on(file, async (name) => (await fs.promises.readFile(name, "utf8")).length),
  "read-stream": on(file, async (name) => { let n = 0; for await (const chunk of fs.createReadStream(name)) n += chunk.length; return n; }),
  write: on((size) => [fs.openSync(file(size), "r+"), text(size)], ([fd, s]) => fs.writeSync(fd, s, 0)),
  stat: on(file, (name) => fs.statSync(name).size + fs.existsSync(`${name}.old`)),
  readdir: on(files, (name) => fs.readdirSync(name, { withFileTypes: true }).filter((entry) => entry.isFile()).length),
  paths: on(words, (all) => { let n = 0; for (const w of all) n += path.basename(path.join("/usr", w, "..", `${w}.js`)).length; return n; }),
});
