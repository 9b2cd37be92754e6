// What POSIX and Windows paths have in common.
const { checkObject } = require("internal/errors");

// The last name after the root, without the separators that follow it.
exports.lastPart = function (path, rootLength, hasBackslashes) {
  const other = hasBackslashes ? "\\" : "/";
  let end = path.length;
  while (end > rootLength && (path[end - 1] === "/" || path[end - 1] === other)) end--;
  let start = end;
  while (start > rootLength && path[start - 1] !== "/" && path[start - 1] !== other) start--;
  return { start, text: path.slice(start, end) };
};

exports.splitExtension = function (base) {
  const dot = base.lastIndexOf(".");
  return dot <= 0 || base === ".." ? [base, ""] : [base.slice(0, dot), base.slice(dot)];
};

exports.stripSuffix = function (path, base, suffix) {
  if (suffix === path) return "";
  return suffix && suffix !== base && base.endsWith(suffix) ? base.slice(0, -suffix.length) : base;
};

exports.formatPath = function (parts, separator) {
  const { root, dir, base, name, ext } = checkObject(parts, "pathObject");
  const folder = dir || root;
  const file = base || `${name || ""}${ext && ext[0] !== "." ? "." : ""}${ext || ""}`;
  return folder ? `${folder}${folder === root ? "" : separator}${file}` : file;
};
