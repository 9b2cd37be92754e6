// url: conversions between URLs and other things.
const path = require("path");
const { checkString, codedError, invalidType } = require("internal/errors");
const { defineForwarding, defineLazy } = require("internal/properties");

// Nearly every ES module asks for its own path, which should not need the parser.
const PLAIN_FILE_URL = /^file:\/\/((?:\/[\w@+-][\w@+.-]*)+)$/;

function fileURLToPath(url) {
  if (typeof url === "string") {
    const plain = PLAIN_FILE_URL.exec(url);
    if (plain) return plain[1];
    url = new exports.URL(url);
  } else if (!url?.href || !url.protocol) {
    throw invalidType("path", "of type string or an instance of URL", url);
  }
  const refuse = (kind, message) => codedError(TypeError, `ERR_INVALID_${kind}`, message);
  if (url.protocol !== "file:") throw refuse("URL_SCHEME", "The URL must be of scheme file");
  if (url.hostname)
    throw refuse("FILE_URL_HOST", 'File URL host must be "localhost" or empty on linux');
  if (/%2f/i.test(url.pathname))
    throw refuse("FILE_URL_PATH", "File URL path must not include encoded / characters");
  return decodeURIComponent(url.pathname);
}

function pathToFileURL(file) {
  const resolved = path.resolve(checkString(file, "path"));
  const slash = file.endsWith("/") && resolved !== "/" ? "/" : "";
  return new exports.URL(
    `file://${require("internal/url/percent").encodeFilePath(resolved)}${slash}`,
  );
}

function urlToHttpOptions(url) {
  const { protocol, hostname, hash, search, pathname, href, port, username, password } = url;
  return {
    __proto__: null,
    protocol,
    hostname: hostname.replace(/^\[|\]$/g, ""),
    hash,
    search,
    pathname,
    path: pathname + search,
    href,
    ...(port !== "" && { port: Number(port) }),
    ...((username || password) && {
      auth: `${decodeURIComponent(username)}:${decodeURIComponent(password)}`,
    }),
  };
}

const domainToASCII = (domain) => require("internal/url/host").parseHost(`${domain}`, true) ?? "";

Object.assign(exports, {
  domainToASCII,
  domainToUnicode: (domain) => require("punycode").toUnicode(domainToASCII(domain)),
  fileURLToPath,
  fileURLToPathBuffer: (url) => Buffer.from(fileURLToPath(url)),
  pathToFileURL,
  urlToHttpOptions,
});
defineForwarding(exports, "internal/url/legacy", "format parse resolve resolveObject");
defineLazy(exports, "internal/url/legacy", "Url");
defineLazy(exports, "internal/url/url", "URL URLSearchParams");
