// The operations of fs, each written once for its synchronous, callback and promise forms.
//
// An operation checks its arguments, and gives `perform` a function of the binding, the
// arguments for it, and optionally a function that makes the result from the binding's.
const binding = require("binding/fs");
const errors = require("internal/errors");
const { createStats, Dirent, entryTypeOf } = require("internal/fs/stats");
const conversions = require("internal/fs/arguments");

const { checkInteger, invalidType } = errors;
const { constants, encodeName, isUtf8, toData, toDescriptor, toFlags, toMode, toOptions } =
  conversions;
const { toPath, toPathOrDescriptor, toSeconds } = conversions;

// Work of several steps is done at once. Only the news of it is asynchronous.
const inOneGo =
  (work) =>
  (...args) => {
    if (typeof args.at(-1) !== "function") return work(...args);
    const callback = args.pop();
    let outcome;
    try {
      outcome = [null, work(...args)];
    } catch (error) {
      outcome = [error];
    }
    return void setImmediate(callback, ...outcome);
  };

const within = (folder, name) => require("path").join(folder, name);

function entriesOf(path, [names, types]) {
  const typeOf = (i) => types[i] || entryTypeOf(binding.lstat(within(path, names[i])));
  return names.map((name, i) => new Dirent(name, typeOf(i), path));
}

function listFolder(path, listing, options) {
  if (!options.withFileTypes && !options.recursive) {
    return options.encoding ? listing[0].map((name) => encodeName(name, options)) : listing[0];
  }
  const entries = entriesOf(path, listing);
  for (const entry of options.recursive ? entries : []) {
    if (!entry.isDirectory()) continue;
    const folder = within(entry.parentPath, entry.name);
    for (const inner of entriesOf(folder, binding.readdir(folder))) entries.push(inner);
  }
  if (options.withFileTypes) return entries;
  return entries.map((entry) =>
    require("path").relative(path, within(entry.parentPath, entry.name)),
  );
}

function removeTree(path, isFolder) {
  if (!isFolder) return binding.unlink(path);
  for (const entry of entriesOf(path, binding.readdir(path)))
    removeTree(`${path}/${entry.name}`, entry.isDirectory());
  return binding.rmdir(path);
}

function remove(path, { force, recursive }) {
  const stats = createStats(force ? binding.lstatIfAny(path) : binding.lstat(path));
  if (stats?.isDirectory() && !recursive) {
    const details = { code: "EISDIR", errno: 21, message: "is a directory", syscall: "rm", path };
    throw conversions.fileSystemError("ERR_FS_EISDIR", "Path is a directory", details);
  }
  if (stats) removeTree(path, stats.isDirectory());
}

function truncate(path, length) {
  const fd = binding.open(path, constants.O_RDWR, 0);
  try {
    binding.ftruncate(fd, length);
  } finally {
    binding.close(fd);
  }
}

// The last three arguments of binding.read and binding.write.
function rangeIn(buffer, offset, length, position) {
  if (typeof offset === "object" && offset !== null) ({ offset, length, position } = offset);
  offset = checkInteger(offset ?? 0, "offset", 0, buffer.byteLength);
  length ??= buffer.byteLength - offset;
  if (length < 0 || offset + length > buffer.byteLength) {
    throw errors.outOfRange(
      "length",
      length < 0 ? ">= 0" : `<= ${buffer.byteLength - offset}`,
      length,
    );
  }
  return [offset, length, Number(position ?? -1)];
}

function writeWhole(perform, file, data, options, flag) {
  options = toOptions(options);
  const args = [
    toPathOrDescriptor(file),
    toData(data, options.encoding),
    toFlags(options.flag, flag),
  ];
  return perform(binding.writeFile, [...args, toMode(options.mode, 0o666)]);
}

function statWith(name) {
  const [stat, statIfAny] = [binding[name], binding[`${name}IfAny`]];
  return (perform, path, options) =>
    perform(options?.throwIfNoEntry === false ? statIfAny : stat, [toPath(path)], (numbers) =>
      createStats(numbers, options),
    );
}

const owner = (uid, gid) => [
  checkInteger(uid, "uid", -1, 2 ** 32 - 1),
  checkInteger(gid, "gid", -1, 2 ** 32 - 1),
];
const times = (atime, mtime) => [toSeconds(atime), toSeconds(mtime)];
const toLength = (length = 0) => Math.max(0, checkInteger(length, "len"));
const toName = (options) => (options ? (name) => encodeName(name, toOptions(options)) : undefined);

const operations = {
  access: (perform, path, mode) =>
    perform(binding.access, [toPath(path), checkInteger(mode ?? 0, "mode", 0, 7)]),
  appendFile: (perform, file, data, options) => writeWhole(perform, file, data, options, "a"),
  chmod: (perform, path, mode) => perform(binding.chmod, [toPath(path), toMode(mode)]),
  chown: (perform, path, uid, gid) => perform(binding.chown, [toPath(path), ...owner(uid, gid)]),
  close: (perform, fd) => perform(binding.close, [toDescriptor(fd)]),
  copyFile: (perform, from, to, mode) =>
    perform(binding.copyFile, [toPath(from, "src"), toPath(to, "dest"), mode ?? 0]),
  fchmod: (perform, fd, mode) => perform(binding.fchmod, [toDescriptor(fd), toMode(mode)]),
  fchown: (perform, fd, uid, gid) =>
    perform(binding.fchown, [toDescriptor(fd), ...owner(uid, gid)]),
  fdatasync: (perform, fd) => perform(binding.fdatasync, [toDescriptor(fd)]),
  fstat: (perform, fd, options) =>
    perform(binding.fstat, [toDescriptor(fd)], (numbers) => createStats(numbers, options)),
  fsync: (perform, fd) => perform(binding.fsync, [toDescriptor(fd)]),
  ftruncate: (perform, fd, length) =>
    perform(binding.ftruncate, [toDescriptor(fd), toLength(length)]),
  futimes: (perform, fd, atime, mtime) =>
    perform(binding.futimes, [toDescriptor(fd), ...times(atime, mtime)]),
  glob: (perform, pattern, options) =>
    perform(inOneGo(require("internal/fs/glob").glob), [pattern, options ?? {}]),
  lchown: (perform, path, uid, gid) => perform(binding.lchown, [toPath(path), ...owner(uid, gid)]),
  link: (perform, existing, path) =>
    perform(binding.link, [toPath(existing, "existingPath"), toPath(path, "newPath")]),
  lstat: statWith("lstat"),
  lutimes: (perform, path, atime, mtime) =>
    perform(binding.lutimes, [toPath(path), ...times(atime, mtime)]),
  mkdir(perform, path, options) {
    const { recursive, mode } = typeof options === "object" ? (options ?? {}) : { mode: options };
    return perform(
      recursive ? binding.mkdirs : binding.mkdir,
      [toPath(path), toMode(mode, 0o777)],
      (made) => made || undefined,
    );
  },
  mkdtemp: (perform, prefix, options) =>
    perform(binding.mkdtemp, [`${toPath(prefix, "prefix")}XXXXXX`], toName(options)),
  open: (perform, path, flags, mode) =>
    perform(binding.open, [toPath(path), toFlags(flags, "r"), toMode(mode, 0o666)]),
  opendir(perform, path, options) {
    const { Dir } = require("internal/fs/dir");
    const wanted = { recursive: options?.recursive, withFileTypes: true };
    return perform(
      binding.readdir,
      [(path = toPath(path))],
      (listing) => new Dir(path, listFolder(path, listing, wanted)),
    );
  },
  read(perform, fd, buffer, offset, length, position) {
    if (!ArrayBuffer.isView(buffer)) throw invalidType("buffer", errors.BYTES, buffer);
    return perform(binding.read, [
      toDescriptor(fd),
      buffer,
      ...rangeIn(buffer, offset, length, position),
    ]);
  },
  readdir(perform, path, options) {
    options = toOptions(options);
    return perform(binding.readdir, [(path = toPath(path))], (listing) =>
      listFolder(path, listing, options),
    );
  },
  readFile(perform, file, options) {
    const { encoding, flag } = toOptions(options);
    const args = [toPathOrDescriptor(file), toFlags(flag, "r")];
    if (!encoding || encoding === "buffer") return perform(binding.readBytes, args);
    return isUtf8(encoding)
      ? perform(binding.readText, args)
      : perform(binding.readBytes, args, (bytes) => bytes.toString(encoding));
  },
  readlink: (perform, path, options) => perform(binding.readlink, [toPath(path)], toName(options)),
  readv(perform, fd, buffers, position) {
    const whole = Buffer.allocUnsafe(buffers.reduce((size, buffer) => size + buffer.byteLength, 0));
    return perform(
      binding.read,
      [toDescriptor(fd), whole, ...rangeIn(whole, 0, null, position)],
      (count) => {
        buffers.reduce((start, buffer) => start + whole.copy(buffer, 0, start, count), 0);
        return count;
      },
    );
  },
  realpath: (perform, path, options) =>
    perform(binding.realpath, [toPath(path) || "."], toName(options)),
  rename: (perform, from, to) =>
    perform(binding.rename, [toPath(from, "oldPath"), toPath(to, "newPath")]),
  rm: (perform, path, options) => perform(inOneGo(remove), [toPath(path), options ?? {}]),
  rmdir(perform, path, options) {
    if (options?.recursive !== undefined)
      throw errors.invalidValue("options.recursive", options.recursive, "is no longer supported");
    return perform(binding.rmdir, [toPath(path)]);
  },
  stat: statWith("stat"),
  statfs: (perform, path) =>
    perform(
      binding.statfs,
      [toPath(path)],
      ([type, bsize, blocks, bfree, bavail, files, ffree]) => {
        return { type, bsize, blocks, bfree, bavail, files, ffree };
      },
    ),
  symlink: (perform, target, path) =>
    perform(binding.symlink, [toPath(target, "target"), toPath(path)]),
  truncate: (perform, path, length) => perform(inOneGo(truncate), [toPath(path), toLength(length)]),
  unlink: (perform, path) => perform(binding.unlink, [toPath(path)]),
  utimes: (perform, path, atime, mtime) =>
    perform(binding.utimes, [toPath(path), ...times(atime, mtime)]),
  // A string is followed by a position and an encoding.
  write(perform, fd, data, offset, length, position) {
    if (typeof data === "string")
      return perform(binding.write, [toDescriptor(fd), toData(data, length), 0, Infinity, offset ?? -1]);
    const range = rangeIn(toData(data, null, "buffer"), offset, length, position);
    return perform(binding.write, [toDescriptor(fd), data, ...range]);
  },
  writeFile: (perform, file, data, options) => writeWhole(perform, file, data, options, "w"),
  writev(perform, fd, buffers, position) {
    const whole = Buffer.concat(
      buffers.map((view) => new Uint8Array(view.buffer, view.byteOffset, view.byteLength)),
    );
    return operations.write(perform, fd, whole, 0, null, position);
  },
};

function performNow(native, args, finish) {
  // None takes more, and those that are missing are not functions.
  const result = native(args[0], args[1], args[2], args[3], args[4]);
  return finish ? finish(result) : result;
}

// `callback` gets null and the result, if there is one, or an error.
const performingFor = (callback) => (native, args, finish) =>
  void native(...args, (error, result) => {
    if (error) return callback(error);
    try {
      if (finish) result = finish(result);
    } catch (failure) {
      return callback(failure);
    }
    return result === undefined ? callback(null) : callback(null, result);
  });

// Runs the operation `name` with `args`.
const promised = (name, ...args) =>
  new Promise((resolve, reject) =>
    operations[name](
      performingFor((error, result) => (error ? reject(error) : resolve(result))),
      ...args,
    ),
  );

module.exports = { operations, performingFor, performNow, promised };
