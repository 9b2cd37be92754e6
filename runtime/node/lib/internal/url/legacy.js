// url.parse, url.format and url.resolve, which are older than URL and take relative references.
const querystring = require("querystring");
const { checkString, codedError, invalidType } = require("internal/errors");
const { domainToAscii } = require("internal/url/host");

const hasSlashes = (protocol) => /^(https?|ftp|gopher|file|wss?):$/.test(protocol);
const escapeUnsafe = (text) =>
  text.replace(/[\t\n\r "'<>\\^`{|}]/g, (c) => (c === "'" ? "%27" : encodeURIComponent(c)));

function Url() {
  for (const name of "protocol slashes auth host port hostname hash search query pathname path href".split(
    " ",
  ))
    this[name] = null;
}

// Gives what follows the authority.
function takeAuthority(url, text, input) {
  const [, auth, host, rest] = /^(?:([^/?#]*)@)?([^/?# "%';<>\\^`{|}]*)(.*)$/s.exec(text);
  const [, hostname, port] = /^(.*?)(?::(\d*))?$/.exec(host);
  const isIPv6 = hostname[0] === "[" && hostname.endsWith("]");
  if (!isIPv6 && hostname.includes(":"))
    throw codedError(TypeError, "ERR_INVALID_URL", "Invalid URL", { input });
  if (auth !== undefined) url.auth = decodeURIComponent(auth);
  url.port = port || null;
  url.host = domainToAscii(hostname) + (port ? `:${port}` : "");
  url.hostname = domainToAscii(isIPv6 ? hostname.slice(1, -1) : hostname);
  return rest;
}

function parse(input, parsesQuery, slashesMeanHost) {
  if (input instanceof Url) return input;
  const url = new Url();
  let rest = checkString(input, "url")
    .trim()
    .replace(/^[^?#]*/, (start) => start.replaceAll("\\", "/"));
  url.protocol = /^[a-z\d.+-]+:/i.exec(rest)?.[0].toLowerCase() ?? null;
  rest = rest.slice(url.protocol?.length ?? 0);
  if (url.protocol !== "javascript:") {
    if (
      rest.startsWith("//") &&
      (url.protocol || slashesMeanHost || /^\/\/[^@/]+@[^@/]/.test(rest))
    )
      url.slashes = true;
    if (url.slashes || (url.protocol && !hasSlashes(url.protocol)))
      rest = takeAuthority(url, rest.slice(url.slashes ? 2 : 0), input);
    rest = escapeUnsafe(rest);
  }
  const [, pathname, search = null, hash = null] = /^([^?#]*)(\?[^#]*)?(#.*)?$/s.exec(rest);
  url.hash = hash;
  url.search = search;
  url.query = parsesQuery ? querystring.parse(search?.slice(1)) : (search?.slice(1) ?? null);
  url.pathname = pathname || (url.hostname && hasSlashes(url.protocol) ? "/" : null);
  url.path = (url.pathname ?? "") + (search ?? "") || null;
  url.href = formatParts(url);
  return url;
}

function formatParts({
  protocol,
  slashes,
  auth,
  host,
  hostname,
  port,
  pathname,
  search,
  query,
  hash,
}) {
  const prefixed = (mark, text) => (!text ? "" : text[0] === mark ? text : mark + text);
  protocol = !protocol ? "" : protocol.endsWith(":") ? protocol : `${protocol}:`;
  const name = hostname?.includes(":") && hostname[0] !== "[" ? `[${hostname}]` : hostname;
  let authority = host || (hostname ? name + (port ? `:${port}` : "") : "");
  if (auth && authority)
    authority = `${encodeURIComponent(auth).replaceAll("%3A", ":")}@${authority}`;
  pathname = (pathname ?? "").replace(/[#?]/g, encodeURIComponent);
  if (slashes || (hasSlashes(protocol) && authority))
    [authority, pathname] = [`//${authority}`, prefixed("/", pathname)];
  else if (protocol === "file:") authority = "//";
  search ||= typeof query === "object" ? querystring.stringify(query) : "";
  return (
    protocol +
    authority +
    pathname +
    prefixed("?", search.replaceAll("#", "%23")) +
    prefixed("#", hash)
  );
}

function format(url, { auth = true, fragment = true, search = true, unicode = false } = {}) {
  if (typeof url === "string") return parse(url).href;
  if (typeof url !== "object" || url === null)
    throw invalidType("urlObject", "one of type object or string", url);
  if (!(url instanceof URL)) return formatParts(url);
  const copy = Object.assign(
    new URL(url),
    !auth && { username: "", password: "" },
    !fragment && { hash: "" },
    !search && { search: "" },
  );
  return unicode ? copy.href.replace(copy.hostname, require("punycode").toUnicode) : copy.href;
}

// RFC 3986, section 5.2.4, but a relative path keeps the ".." that it cannot resolve.
function removeDots(path) {
  const isAbsolute = path[0] === "/";
  const segments = path.slice(isAbsolute ? 1 : 0).split("/");
  const kept = [];
  for (const segment of segments) {
    if (segment === ".." && (isAbsolute || (kept.length > 0 && kept.at(-1) !== ".."))) kept.pop();
    else if (segment !== ".") kept.push(segment);
  }
  if (/^\.\.?$/.test(segments.at(-1))) kept.push("");
  return (isAbsolute ? "/" : "") + kept.join("/");
}

function resolveObject(from, to) {
  const base = parse(from, false, true);
  const reference = parse(to, false, true);
  if (reference.protocol && (reference.protocol !== base.protocol || !hasSlashes(base.protocol)))
    return reference;
  const result = {
    ...(reference.slashes ? reference : base),
    protocol: base.protocol,
    hash: reference.hash,
  };
  const { pathname } = reference;
  if (pathname || reference.search) result.search = reference.search;
  if (pathname) {
    const folder = (base.pathname ?? (base.host ? "/" : "")).replace(/[^/]*$/, "");
    result.pathname = removeDots(pathname[0] === "/" ? pathname : folder + pathname);
  }
  return parse(formatParts(result), false, true);
}

const resolve = (from, to) => resolveObject(from, to).href;

Object.assign(Url.prototype, {
  parse(...args) {
    return Object.assign(this, parse(...args));
  },
  format() {
    return formatParts(this);
  },
  resolve(to) {
    return resolve(this, to);
  },
  resolveObject(to) {
    return resolveObject(this, to);
  },
});

module.exports = { format, parse, resolve, resolveObject, Url };
