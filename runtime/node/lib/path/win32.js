// path/win32: file paths as Windows writes them.
const { simplify } = require("binding/path");
const { checkString } = require("internal/errors");
const { formatPath, lastPart, splitExtension, stripSuffix } = require("internal/path_parts");

const ROOT = /^(?:([a-z]:)|[\\/]{2}([^\\/]+)[\\/]+([^\\/]+))?([\\/])?/i;

// `device` is a drive or a share, `root` the text that spells it, and `tail` the rest.
function splitRoot(path) {
  const [root, drive, server, share, slash] = ROOT.exec(checkString(path, "path"));
  const device = drive ?? (server ? `\\\\${server}\\${share}` : "");
  return { root, device, isAbsolute: Boolean(slash || server), tail: path.slice(root.length) };
}

function normalize(path) {
  const { device, isAbsolute, tail } = splitRoot(path);
  const body = simplify(tail, !isAbsolute, true) || (isAbsolute ? "" : ".");
  return device + (isAbsolute ? "\\" : "") + body + (body && /[\\/]$/.test(path) ? "\\" : "");
}

function resolve(...paths) {
  let device = "";
  let tail = "";
  let isAbsolute = false;
  for (const path of [process.cwd(), ...paths].reverse()) {
    const part = splitRoot(path);
    if (device && part.device && part.device.toLowerCase() !== device.toLowerCase()) continue;
    device ||= part.device;
    if (!isAbsolute) [tail, isAbsolute] = [`${part.tail}\\${tail}`, part.isAbsolute];
  }
  return device + (isAbsolute ? "\\" : "") + simplify(tail, !isAbsolute, true) || ".";
}

function join(...paths) {
  const parts = paths.filter((path) => checkString(path, "path") !== "");
  // Joining must not make the two slashes that start a share.
  const isShare = /^[\\/]{2}[^\\/]/.test(parts[0] ?? "");
  return normalize(isShare ? parts.join("\\") : parts.join("\\").replace(/^[\\/]+/, "\\"));
}

function relative(from, to) {
  const [source, target] = [from, to].map((path) => splitRoot(resolve(path)));
  if (source.device.toLowerCase() !== target.device.toLowerCase()) return resolve(to);
  const [up, down] = [source, target].map(({ tail }) => tail.split("\\").filter(Boolean));
  let shared = 0;
  while (shared < up.length && up[shared].toLowerCase() === down[shared]?.toLowerCase()) shared++;
  return [...up.slice(shared).fill(".."), ...down.slice(shared)].join("\\");
}

function parse(path) {
  const { root } = splitRoot(path);
  const { start, text: base } = lastPart(path, root.length, true);
  const [name, ext] = splitExtension(base);
  return { root, dir: start > root.length ? path.slice(0, start - 1) : root, base, ext, name };
}

function toNamespacedPath(path) {
  if (typeof path !== "string" || path === "") return path;
  const resolved = resolve(path);
  if (/^\\\\[^?.]/.test(resolved)) return `\\\\?\\UNC\\${resolved.slice(2)}`;
  return /^[a-z]:\\/i.test(resolved) ? `\\\\?\\${resolved}` : resolved;
}

const withSlashes = (text) => text.replaceAll("\\", "/");

Object.assign(exports, {
  resolve,
  normalize,
  isAbsolute: (path) => splitRoot(path).isAbsolute,
  join,
  relative,
  toNamespacedPath,
  dirname: (path) => parse(path).dir || ".",
  basename: (path, suffix) =>
    stripSuffix(
      path,
      lastPart(checkString(path, "path"), /^[a-z]:/i.test(path) ? 2 : 0, true).text,
      suffix,
    ),
  extname: (path) => parse(path).ext,
  format: (parts) => formatPath(parts, "\\"),
  parse,
  matchesGlob: (path, pattern) =>
    exports.posix.matchesGlob(withSlashes(path), withSlashes(pattern)),
  sep: "\\",
  delimiter: ";",
  win32: exports,
  posix: require("path"),
});
