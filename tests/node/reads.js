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
  fs.rmSync(folder, { recursive: true });
}
main();
