// Reads that need no thread are still asynchronous, and leave timers their turn.
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "kiln-reads-"));
const name = path.join(folder, "digits.txt");
fs.writeFileSync(name, "0123456789");
const fd = fs.openSync(name, "r");
const read = (length, position) =>
  new Promise((resolve) =>
    fs.read(fd, Buffer.alloc(length), 0, length, position, (error, count, bytes) =>
      resolve(error?.code ?? bytes.toString("latin1", 0, count))));

async function main() {
  const order = [];
  const first = read(3, null).then((text) => order.push(text));
  process.nextTick(() => order.push("tick"));
  await first;
  console.log(order, await read(4, 8), await read(20, null), await read(1, null), await read(0, 2));
  let hasFired = false;
  setTimeout(() => (hasFired = true), 2);
  while (!hasFired) await read(1, 0);
  fs.closeSync(fd);
  console.log(await read(1, 0));
  // Small files that are in memory are read at once, and others by a thread.
  for (const size of [0, 1, 16383, 16384, 16385, 300000, 700000, 5]) {
    fs.writeFileSync(name, "é".repeat(size >> 1) + "x".repeat(size & 1));
    const text = await fs.promises.readFile(name, "utf8");
    console.log(text.length, (await fs.promises.readFile(name)).length, fs.readFileSync(name, "utf8") === text);
  }
  for (const bad of [folder, `${name}.missing`]) console.log(await fs.promises.readFile(bad).catch((error) => error.code));
  for (const entry of ["same prefix b", "same prefix a", "é", "B", "a", ".hidden"]) fs.mkdirSync(path.join(folder, entry));
  console.log(fs.readdirSync(folder, { withFileTypes: true }).map((entry) => `${entry.name}${entry.isDirectory() ? "/" : ""}`));
  fs.rmSync(folder, { recursive: true });
}
main();
