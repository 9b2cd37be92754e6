const punycode = require("node:punycode");
const querystring = require("node:querystring");
const url = require("node:url");
const { show } = require("./show");

process.noDeprecation = true;
const absolute = [
  " HTTP://User:P@ss@EXAMPLE.com:80/a/./b/../c d?q='é'#f `",
  "https://bücher.example:8443",
  "http:\\\\a\\b",
  "http:a",
  "http://0x7f.1/",
  "http://1.2.3.256",
  "http://[0:0:1:0:0:0:1.2.3.4]:1",
  "http://[::1",
  "http://a:65536",
  "http://a b",
  "http://",
  "file:///a/%2e%2E/b^",
  "file://localhost/c|/x",
  "file:a",
  "mailto:a b@c?x",
  "git+ssh://git@Host/a/../b",
  "data:text/plain,é#x",
  "web:/.//p",
  "node:fs",
  "/a",
  "ws://a:80/?",
  "http://%41.com/%zz",
];
const relative = [
  "",
  "g",
  "./g/",
  "/g",
  "//g",
  "?y",
  "#s",
  "../..",
  "../../../g",
  "g;x?y#s",
  "http:g",
  "ftp://x",
  ".",
];
const changed = (name, ...values) =>
  values.map((value) => Object.assign(new URL("http://u@a:81/p?q#f"), { [name]: value }).href);
show(
  ...absolute.map((text) => () => [text, URL.parse(text)?.href, URL.parse(text)?.origin]),
  () => relative.map((text) => new URL(text, "http://a/b/c/d;p?q").href),
  () => relative.map((text) => new URL(text, "file:///b/c.js").href),
  () => relative.map((text) => url.resolve("http://a/b/c/d;p?q", text)),
  () => [
    url.resolve("", "#/a"),
    url.resolve("a/b", "../../c"),
    url.resolve("/a/b", "c"),
    url.resolve("http://a", "b"),
  ],
  () => new URL("a"),
  () => [URL.canParse("a", "b:/"), URL.canParse("a", "b:c"), JSON.stringify(new URL("a:b"))],
  () => changed("protocol", "https", "wss:x", "foo", "1"),
  () => changed("host", "b", "b:80", "b:9x/y", "", "[::1]:2"),
  () => [...changed("hostname", "B", "b:1"), ...changed("port", "", "80", "9a", "a", 70000)],
  () => [
    ...changed("pathname", "", "x y?#", "/a/../b"),
    ...changed("search", "", "?", "a b#"),
    ...changed("hash", "", "#é"),
  ],
  () => [...changed("username", "", "a:b"), ...changed("password", "@")],
  () =>
    ((u) => [
      u.searchParams.append("b c", "é&"),
      u.href,
      (u.search = "z=1"),
      [...u.searchParams],
      u.searchParams.delete("z"),
      u.href,
    ])(new URL("http://a/?x=1")),
  () =>
    ((p) => [
      p.get("a"),
      p.getAll("a"),
      p.has("b", ""),
      p.size,
      p.set("a", 3),
      p.sort(),
      `${p}`,
      p,
    ])(new URLSearchParams("?c=%E2%82%AC+%zz&a=1&a=2&b&&")),
  () => [
    new URLSearchParams({ a: [1, 2] }).toString(),
    new URLSearchParams(new Map([["~", "*"]])).toString(),
  ],
  () => new URLSearchParams([["a"]]),
  () => ["/a b/é#?%.js", "/a/", "/a\\b\n[~]"].map((file) => url.pathToFileURL(file).href),
  () =>
    ["file:///a%20b/%C3%A9", "file:///a/../b.js?x", new URL("file:///"), "file:///a/b.mjs"].map(
      (one) => url.fileURLToPath(one),
    ),
  () => url.fileURLToPath("http://a"),
  () => url.fileURLToPath("file://host/a"),
  () => url.fileURLToPath("file:///a%2Fb"),
  ...[
    "HTTP://u%40:p@Host:80/a b?x=1#h",
    "/a?b",
    "//a/b",
    "mailto:a@b",
    "file:///a",
    "git+ssh://git@h/a.git",
    "http://[::1]:3",
    "a\\b#",
  ].map((text) => () => url.parse(text)),
  () => url.parse("/?a=1&a=2", true).query,
  () =>
    url.format({
      protocol: "https",
      hostname: "a",
      port: 1,
      pathname: "b#",
      query: { c: [1, 2] },
      hash: "d",
    }),
  () =>
    url.format(new URL("https://a:b@bücher.example/?q#f"), {
      auth: false,
      fragment: false,
      unicode: true,
    }),
  () => url.urlToHttpOptions(new URL("https://a:b@c:1/d?e")).path,
  () => [url.domainToASCII("Español.com"), url.domainToUnicode("xn--fiq228c.com")],
  () =>
    ["他们为什么不说中文", "a-é-𝄞", "abc"].map((text) => [
      punycode.encode(text),
      punycode.decode(punycode.encode(text)),
    ]),
  () => [querystring.parse("a=1+2&a=%E2%82%AC&b&c=x=y&%"), querystring.parse("a:1;b:2", ";", ":")],
  () => querystring.stringify({ a: [1, "é "], b: null, c: true, d: [], e: {} }),
);
console.log(new URL("https://a.b/c?d=e"));
