const fs = require("node:fs");
const { once } = require("node:events");
const { pipeline } = require("node:stream/promises");
const { promisify } = require("node:util");
const { enterScratchFolder, record, show, showAsync } = require("./show");

enterScratchFolder();
process.umask(0o22);
const fsp = fs.promises;
const kinds = (entry) => [entry.isFile(), entry.isDirectory(), entry.isSymbolicLink()];
const withFile = (path, flags, use) =>
  ((fd) => [use(fd), fs.closeSync(fd)][0])(fs.openSync(path, flags));
const untilClosed = (stream, names) =>
  new Promise((resolve) =>
    ((log) => stream.on("close", () => resolve(log)))(record(stream, names)),
  );

show(
  () => [
    fs.mkdirSync("a/b/c", { recursive: true }).slice(-1),
    fs.mkdirSync("a/b", { recursive: true }),
  ],
  () => [
    fs.writeFileSync("a/é f.txt", "héllo"),
    fs.appendFileSync("a/é f.txt", new Uint8Array([33])),
    fs.writeFileSync("a/b/h", "4142", "hex"),
  ],
  () => [
    fs.readFileSync("a/é f.txt"),
    fs.readFileSync(Buffer.from("a/é f.txt"), "utf8"),
    fs.readFileSync("a/b/h", { encoding: "base64" }),
  ],
  () => fs.readFileSync(require("node:url").pathToFileURL("a/é f.txt"), "latin1"),
  () => [
    fs.symlinkSync("b/h", "a/link"),
    fs.readlinkSync("a/link"),
    fs.realpathSync("a/link").endsWith("/a/b/h"),
    fs.existsSync("a/link"),
    fs.existsSync("a\0"),
    fs.existsSync(),
  ],
  () => [
    kinds(fs.statSync("a/link")),
    kinds(fs.lstatSync("a/link")),
    kinds(fs.statSync("a")),
    fs.statSync("no", { throwIfNoEntry: false }),
  ],
  () => [
    fs.utimesSync("a/b/h", 1, new Date(2500)),
    fs.chmodSync("a/b/h", "600"),
    (({ size, mode, mtime, mtimeMs }) => [size, mode, mtime, mtimeMs])(fs.statSync("a/b/h")),
    fs.statSync("a/b/h", { bigint: true }).mtimeNs,
  ],
  () => [
    fs.readdirSync("a"),
    fs.readdirSync("a", { recursive: true }).sort(),
    fs.readdirSync("a/b", "buffer"),
  ],
  () =>
    fs
      .readdirSync("a", { withFileTypes: true })
      .map((entry) => [entry.name, entry.parentPath, ...kinds(entry)]),
  () =>
    withFile("f", "w+", (fd) => [
      fs.writeSync(fd, "abcdef"),
      fs.writeSync(fd, Buffer.from("XYZ"), 1, 2, 0),
      fs.ftruncateSync(fd, 5),
      ((b) => [fs.readSync(fd, b, 1, 3, 1), b])(Buffer.alloc(4)),
      fs.fstatSync(fd).size,
    ]),
  () =>
    withFile("f", "r", (fd) =>
      ((parts) => [fs.readvSync(fd, parts), parts])([Buffer.alloc(2), Buffer.alloc(4)]),
    ),
  () => [
    fs.copyFileSync("f", "g"),
    fs.renameSync("g", "h"),
    fs.linkSync("h", "i"),
    fs.statSync("i").nlink,
    fs.unlinkSync("i"),
    fs.truncateSync("h", 1),
    fs.readFileSync("h"),
  ],
  () => [
    fs.cpSync("a", "copy/a", { recursive: true, filter: (from) => !from.endsWith("c") }),
    fs.readdirSync("copy", { recursive: true }).sort(),
  ],
  () => [
    fs.globSync("a/**/h"),
    fs.globSync(["*/b/*", "{f,h}"]).sort(),
    fs.globSync("**", { cwd: "a/b" }).sort(),
  ],
  () => [
    fs.rmSync("copy", { recursive: true }),
    fs.rmSync("copy", { force: true }),
    fs.readdirSync("."),
  ],
  () => fs.readFileSync("no"),
  () => fs.readFileSync("a"),
  () => fs.writeFileSync("f", "", { flag: "wx" }),
  () => fs.writeFileSync("no/f", ""),
  () => fs.writeFileSync("f", 1),
  () => fs.statSync("f/x"),
  () => fs.readdirSync("f"),
  () => fs.mkdirSync("a"),
  () => fs.mkdirSync("f/x", { recursive: true }),
  () => fs.rmdirSync("a"),
  () => fs.rmSync("no"),
  () => fs.rmSync("a"),
  () => fs.renameSync("no", "x"),
  () => fs.copyFileSync("f", "h", fs.constants.COPYFILE_EXCL),
  () => fs.accessSync("no"),
  () => fs.readlinkSync("f"),
  () => fs.closeSync(999),
  () => fs.openSync("f", "q"),
  () => fs.readFileSync(),
  () => fs.readFileSync("f\0"),
  () => fs.readFileSync("f", "morse"),
  () => fs.readFile("f"),
);
showAsync(
  () => new Promise((resolve) => fs.writeFile("cb", "text", (...args) => resolve(args))),
  () => new Promise((resolve) => fs.readFile("cb", "utf8", (...args) => resolve(args))),
  () => promisify(fs.stat)("no"),
  () => promisify(fs.exists)("cb"),
  async () => promisify(fs.read)(await promisify(fs.open)("cb"), Buffer.alloc(3), 0, 2, null),
  () =>
    Promise.all([
      fsp.readFile("cb"),
      fsp.readdir("a/b"),
      fsp.access("cb"),
      fsp.stat("cb").then(kinds),
    ]),
  () => fsp.readFile("no"),
  () => fsp.readFile("cb", { signal: AbortSignal.abort() }),
  () => fsp.rm("no"),
  () =>
    fsp
      .writeFile(
        "parts",
        (async function* () {
          yield "a\n";
          yield Buffer.from("b");
        })(),
      )
      .then(() => fsp.readFile("parts", "utf8")),
  async () =>
    ((file) =>
      file
        .write("xy", 1)
        .then(async (result) => [
          result,
          await file.readFile("utf8"),
          await file.close(),
          file.fd,
        ]))(await fsp.open("cb", "r+")),
  async () => Array.fromAsync((await fsp.open("parts")).readLines()),
  async () => (await Array.fromAsync(await fsp.opendir("a"), (entry) => entry.name)).sort(),
  () =>
    untilClosed(
      fs.createReadStream("cb", { start: 1, end: 3, highWaterMark: 2, encoding: "utf8" }),
      "ready data end close",
    ),
  () => untilClosed(fs.createReadStream("no"), "open error close"),
  () => untilClosed(fs.createWriteStream("out").end("é"), "ready finish close"),
  () => untilClosed(fs.createWriteStream("no/out").end("a"), "finish error close"),
  async () => (
    fs.writeFileSync("big", Buffer.alloc(300_000, "abc")),
    await pipeline(fs.createReadStream("big"), fs.createWriteStream("out", { flags: "a" })),
    fs.statSync("out").size
  ),
  () =>
    ((watcher) => (
      fs.writeFileSync("a/new", ""),
      once(watcher, "change").finally(() => watcher.close())
    ))(fs.watch("a")),
);
