// fs/promises: the promise forms of the file operations.
const { constants } = require("internal/fs/arguments");
const { promised } = require("internal/fs/operations");
const { defineForwarding } = require("internal/properties");

const PLAIN =
  "access copyFile opendir rename truncate rm rmdir mkdir readdir readlink symlink lstat stat statfs link " +
  "unlink chmod lchown chown utimes lutimes realpath mkdtemp readFile";
for (const name of PLAIN.split(" "))
  exports[name] = { [name]: (...args) => promised(name, ...args) }[name];

const isIterable = (data) =>
  typeof data === "object" &&
  !ArrayBuffer.isView(data) &&
  (data?.[Symbol.iterator] || data?.[Symbol.asyncIterator]);

async function writeAll(name, file, data, options) {
  if (!isIterable(data)) return promised(name, file, data, options);
  const isOpen = typeof file?.fd === "number";
  const handle = isOpen
    ? file
    : await exports.open(file, options?.flag ?? (name === "writeFile" ? "w" : "a"), options?.mode);
  try {
    for await (const chunk of data) await promised(name, handle, chunk, options);
  } finally {
    if (!isOpen) await handle.close();
  }
  return undefined;
}

Object.assign(exports, {
  appendFile: (file, data, options) => writeAll("appendFile", file, data, options),
  writeFile: (file, data, options) => writeAll("writeFile", file, data, options),
  async open(path, flags, mode) {
    const { FileHandle } = require("internal/fs/file_handle");
    return new FileHandle(await promised("open", path, flags, mode));
  },
  async *glob(pattern, options) {
    yield* await promised("glob", pattern, options);
  },
  async mkdtempDisposable(prefix, options) {
    const path = await exports.mkdtemp(prefix, options);
    const remove = () => exports.rm(path, { recursive: true, force: true });
    return { path, remove, [Symbol.asyncDispose]: remove };
  },
  constants,
});
defineForwarding(exports, "internal/fs/copy", "cp");
