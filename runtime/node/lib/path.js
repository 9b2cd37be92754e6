// path: file paths as POSIX writes them.
const { joinParts, simplify } = require("binding/path");
const { checkString } = require("internal/errors");
const { formatPath, lastPart, splitExtension, stripSuffix } = require("internal/path_parts");
const { defineComputed } = require("internal/properties");

// Most paths need no simplifying.
const isSimple = (path) => !path.includes("//") && !path.includes("/.") && path[0] !== ".";

function normalize(path) {
  return checkString(path, "path") !== "" && isSimple(path) ? path : joinParts([path]);
}

function resolve(...paths) {
  let path = "";
  for (let i = paths.length - 1; i >= -1 && path[0] !== "/"; i--) {
    const part = i < 0 ? process.cwd() : paths[i];
    if (typeof part !== "string") checkString(part, `paths[${i}]`);
    if (part !== "") path = path === "" ? part : `${part}/${path}`;
  }
  return isSimple(path) && !path.endsWith("/")
    ? path
    : `/${simplify(path, false)}`;
}

function join(...paths) {
  for (const part of paths) checkString(part, "path");
  return joinParts(paths);
}

function relative(from, to) {
  const partsOf = (path) => resolve(path).split("/").filter(Boolean);
  const source = partsOf(checkString(from, "from"));
  const target = partsOf(checkString(to, "to"));
  let shared = 0;
  while (shared < source.length && source[shared] === target[shared]) shared++;
  return [...source.slice(shared).fill(".."), ...target.slice(shared)].join("/");
}

function dirname(path) {
  const { start } = lastPart(checkString(path, "path"), 0, false);
  if (start <= 1) return path[0] === "/" ? "/" : ".";
  return start === 2 && path[0] === "/" ? "//" : path.slice(0, start - 1);
}

function basename(path, suffix) {
  if (suffix !== undefined) checkString(suffix, "suffix");
  return stripSuffix(path, lastPart(checkString(path, "path"), 0, false).text, suffix);
}

function parse(path) {
  const root = checkString(path, "path")[0] === "/" ? "/" : "";
  const { start, text: base } = lastPart(path, root.length, false);
  const [name, ext] = splitExtension(base);
  return { root, dir: start > root.length ? path.slice(0, start - 1) : root, base, ext, name };
}

Object.assign(exports, {
  resolve,
  normalize,
  isAbsolute: (path) => checkString(path, "path")[0] === "/",
  join,
  relative,
  toNamespacedPath: (path) => path,
  dirname,
  basename,
  extname: (path) => splitExtension(basename(path))[1],
  format: (parts) => formatPath(parts, "/"),
  parse,
  matchesGlob: (path, pattern) =>
    require("internal/glob_pattern").matchesGlob(
      checkString(path, "path"),
      checkString(pattern, "pattern"),
    ),
  sep: "/",
  delimiter: ":",
  posix: exports,
});
defineComputed(exports, "win32", () => require("path/win32"));
