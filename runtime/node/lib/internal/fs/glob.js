// fs.glob: the paths that match patterns.
const binding = require("binding/fs");
const path = require("path");
const { constants, toPath } = require("internal/fs/arguments");
const { Dirent, entryTypeOf } = require("internal/fs/stats");
const { compileGlob, matchesGlob } = require("internal/glob_pattern");

// A folder that cannot be read has no matches.
function tryListing(folder) {
  try {
    return binding.readdir(folder);
  } catch {
    return [[], []];
  }
}

exports.glob = function (patterns, { cwd = ".", exclude, withFileTypes }) {
  const root = path.resolve(toPath(cwd));
  const found = new Set();

  function describe(file) {
    if (!withFileTypes) return file;
    const whole = path.resolve(root, file);
    return new Dirent(path.basename(whole), entryTypeOf(binding.lstat(whole)), path.dirname(whole));
  }
  const isExcluded = (file) =>
    Array.isArray(exclude)
      ? exclude.some((pattern) => matchesGlob(file, pattern))
      : exclude?.(describe(file));

  function visit(file, segments) {
    if (file !== "." && isExcluded(file)) return;
    if (segments.length === 0) return void found.add(file.replace(/(?<=.)\/$/, ""));
    const [first, ...rest] = segments;
    if (typeof first === "string" && first !== "**") {
      const next = first === "" ? `${file}/` : path.join(file, first);
      if (binding.lstatIfAny(root === "/" || next[0] === "/" ? next : `${root}/${next}`))
        visit(next, rest);
      return;
    }
    if (first === "**") visit(file, rest);
    const [names, types] = tryListing(path.resolve(root, file));
    names.forEach((name, i) => {
      if (first !== "**") {
        if (first.test(name)) visit(path.join(file, name), rest);
      } else if (name[0] !== "." && (types[i] === constants.UV_DIRENT_DIR || rest.length === 0)) {
        visit(path.join(file, name), types[i] === constants.UV_DIRENT_DIR ? segments : rest);
      }
    });
  }

  for (const segments of [patterns].flat().flatMap(compileGlob)) {
    if (segments[0] === "") visit("/", segments.slice(1));
    else visit(".", segments);
  }
  return Array.from(found, describe);
};
