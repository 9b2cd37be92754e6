// fs.cp: copying trees.
const fs = require("fs");
const path = require("path");
const { fileSystemError, toPath } = require("internal/fs/arguments");

function refuse(kind, summary, code, errno, message, where) {
  return fileSystemError(`ERR_FS_${kind}`, summary, {
    code,
    errno,
    message,
    syscall: "cp",
    path: where,
  });
}

function checkPair(from, to, source, target, options) {
  const invalid = (message) =>
    refuse("CP_EINVAL", "Invalid src or dest", "EINVAL", 22, message, to);
  if (target && source.ino === target.ino && source.dev === target.dev)
    throw invalid("src and dest cannot be the same");
  if (target && source.isDirectory() && !target.isDirectory()) {
    const message = `cannot overwrite non-directory ${to} with directory ${from}`;
    throw refuse(
      "CP_DIR_TO_NON_DIR",
      "Cannot overwrite non-directory with directory",
      "EISDIR",
      21,
      message,
      to,
    );
  }
  if (!source.isDirectory() && target?.isDirectory()) {
    const message = `cannot overwrite directory ${to} with non-directory ${from}`;
    throw refuse(
      "CP_NON_DIR_TO_DIR",
      "Cannot overwrite directory with non-directory",
      "ENOTDIR",
      20,
      message,
      to,
    );
  }
  if (source.isDirectory() && path.resolve(to).startsWith(`${path.resolve(from)}/`)) {
    throw invalid(`cannot copy ${from} to a subdirectory of self ${to}`);
  }
  if (source.isDirectory() && !options.recursive) {
    throw refuse(
      "EISDIR",
      "Path is a directory",
      "EISDIR",
      21,
      `${from} is a directory (not copied)`,
      from,
    );
  }
}

// Yields what the filter answers, which may be a promise, and takes back the settled answer.
function* copy(from, to, options) {
  if (options.filter && !(yield options.filter(from, to))) return;
  const stat = options.dereference ? fs.statSync : fs.lstatSync;
  const source = stat(from);
  const target = stat(to, { throwIfNoEntry: false });
  checkPair(from, to, source, target, options);
  if (!target) fs.mkdirSync(source.isDirectory() ? to : path.dirname(to), { recursive: true });
  if (source.isDirectory()) {
    for (const name of fs.readdirSync(from))
      yield* copy(path.join(from, name), path.join(to, name), options);
    if (!target) fs.chmodSync(to, source.mode);
  } else if (source.isSymbolicLink()) {
    const link = fs.readlinkSync(from);
    if (target) fs.unlinkSync(to);
    fs.symlinkSync(options.verbatimSymlinks ? link : path.resolve(path.dirname(from), link), to);
  } else if (!target || options.force !== false) {
    if (target) fs.unlinkSync(to);
    fs.copyFileSync(from, to, options.mode);
    if (options.preserveTimestamps) fs.utimesSync(to, source.atime, source.mtime);
  } else if (options.errorOnExist) {
    throw refuse("CP_EEXIST", "Target already exists", "EEXIST", 17, `${to} already exists`, to);
  }
}

exports.cpSync = function (from, to, options = {}) {
  const steps = copy(toPath(from, "src"), toPath(to, "dest"), options);
  for (let step = steps.next(); !step.done;) step = steps.next(step.value);
};

exports.cp = async function (from, to, options = {}) {
  const steps = copy(toPath(from, "src"), toPath(to, "dest"), options);
  for (let step = steps.next(); !step.done;) step = steps.next(await step.value);
};
