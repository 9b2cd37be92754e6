const path = require("node:path");
const { show } = require("./show");

process.chdir("/");
const posixPaths = [
  "",
  ".",
  "..",
  "/",
  "//",
  "//a",
  "a/",
  "/a/b/../c.tar.gz",
  "./a//b/./",
  "../../a/..",
  "/../a",
  "/a/.b",
  "a/b.",
  "a/..b",
  "/a//b//",
];
const windowsPaths = [
  "C:",
  "C:\\",
  "C:a\\..\\b",
  "c:/a/b.txt",
  "\\\\host\\share\\a\\..",
  "\\a\\\\b\\",
  "a/../..",
  "",
];
for (const name of [
  "normalize",
  "dirname",
  "basename",
  "extname",
  "isAbsolute",
  "parse",
  "resolve",
]) {
  console.log(name);
  show(() => posixPaths.map((one) => path[name](one)));
  if (name !== "resolve") show(() => windowsPaths.map((one) => path.win32[name](one)));
}
show(
  () => [path.join(), path.join("", ""), path.join("a", "", "../..", "b/"), path.join("/", "/a")],
  () => [path.resolve("a", "/b", "c", ""), path.resolve("/a/", "../b/")],
  () =>
    [
      ["/a/b", "/a/c/d"],
      ["/a", "/a"],
      ["/", "/a"],
      ["/a/b", "/"],
      ["/ab", "/a"],
    ].map((pair) => path.relative(...pair)),
  () => [
    path.basename("/a/b.js", ".js"),
    path.basename("/a/.js", ".js"),
    path.basename(".js", ".js"),
  ],
  () =>
    [{ root: "/", name: "a", ext: "js" }, { dir: "a", base: "b", name: "c" }, { name: "a" }].map(
      path.format,
    ),
  () => [
    path.win32.join("C:\\a", "..", "b"),
    path.win32.resolve("C:\\a", "b", "..\\c"),
    path.win32.relative("C:\\a\\b", "c:\\A\\c"),
  ],
  () =>
    [
      ["a/b.js", "**/*.js"],
      ["a/.b.js", "a/*.js"],
      ["a/b", "*"],
      ["b.ts", "[a-c].{js,ts}"],
      ["ab", "+(a|b)"],
      ["a.js", "!(a).js"],
    ].map((pair) => path.matchesGlob(...pair)),
  () => [
    path.posix === path,
    path.win32.posix === path,
    require("path/posix") === path,
    path.sep,
    path.delimiter,
  ],
  () => path.join("a", 1),
  () => path.resolve("a", null),
  () => path.dirname({}),
  () => path.extname(),
);
