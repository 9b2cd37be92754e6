// The URL parser of the URL Standard. It cuts the text into components, and then parses each.
//
// A record's `path` is an array of segments, or a string if it is opaque. An absent host, port,
// query or fragment is null.
const { parseHost } = require("internal/url/host");
const percent = require("internal/url/percent");

const DEFAULT_PORTS = {
  __proto__: null,
  ftp: 21,
  file: null,
  http: 80,
  https: 443,
  ws: 80,
  wss: 443,
};
const isSpecial = (scheme) => scheme in DEFAULT_PORTS;
const isDrive = (segment) => /^[a-z][:|]$/i.test(segment ?? "");
const startsWithDrive = (text) => /^[a-z][:|](?:\/|$)/i.test(text);
const withoutBreaks = (text) => text.replace(/[\t\n\r]/g, "");

function dropLastSegment({ scheme, path }) {
  if (scheme !== "file" || path.length !== 1 || !isDrive(path[0])) path.pop();
}

// `text` has no leading slash.
function appendPath(url, text) {
  const segments = text.split("/");
  segments.forEach((segment, i) => {
    const dots = segment.length <= 6 && segment.replace(/%2e/gi, ".");
    if (dots === "..") dropLastSegment(url);
    if (dots === ".." || dots === ".") {
      if (i === segments.length - 1) url.path.push("");
    } else {
      const isFirstDrive = url.scheme === "file" && url.path.length === 0 && isDrive(segment);
      url.path.push(isFirstDrive ? `${segment[0]}:` : percent.encodePath(segment));
    }
  });
}

function setPath(url, text) {
  url.path = [];
  if (text !== "" || isSpecial(url.scheme)) appendPath(url, text[0] === "/" ? text.slice(1) : text);
}

// These give false, and change nothing, if the text is not valid.
function setPort(url, digits) {
  if (!/^\d*$/.test(digits) || Number(digits) > 65535) return false;
  url.port = digits === "" || Number(digits) === DEFAULT_PORTS[url.scheme] ? null : Number(digits);
  return true;
}

function setHost(url, text) {
  const isFile = url.scheme === "file";
  const host = isFile && text === "" ? "" : parseHost(text, isSpecial(url.scheme));
  if (host !== null) url.host = isFile && host === "localhost" ? "" : host;
  return host !== null;
}

// [host, port], of which the second is undefined if there is no colon.
const splitHostAndPort = (text) => /^(\[[^\]]*\][^:]*|[^:]*)(?::(.*))?$/s.exec(text).slice(1);

function parseAuthorityAndPath(url, text) {
  const [, authority, path] = /^([^/]*)(.*)$/s.exec(text);
  const at = authority.lastIndexOf("@");
  if (at >= 0) {
    const [, username, password] = /^([^:]*):?(.*)$/s.exec(authority.slice(0, at));
    url.username = percent.encodeUserInfo(username);
    url.password = percent.encodeUserInfo(password);
  }
  const [host, port] = splitHostAndPort(authority.slice(at + 1));
  if (host === "" && (at >= 0 || port !== undefined)) return false;
  setPath(url, path);
  return setHost(url, host) && setPort(url, port ?? "");
}

function parseRelative(url, text, base) {
  Object.assign(url, {
    username: base.username,
    password: base.password,
    host: base.host,
    port: base.port,
  });
  const isFile = url.scheme === "file";
  if (text[0] === "/") {
    if (isFile && isDrive(base.path[0]) && !startsWithDrive(text.slice(1)))
      url.path.push(base.path[0]);
    appendPath(url, text.slice(1));
  } else if (text === "") {
    url.path = base.path.slice();
    url.query = base.query;
  } else {
    if (!isFile || !startsWithDrive(text)) url.path = base.path.slice();
    dropLastSegment(url);
    appendPath(url, text);
  }
  return true;
}

function parseFile(url, text, base) {
  url.host = "";
  if (!text.startsWith("//") && base) return parseRelative(url, text, base);
  const [, host = "", path = text] = /^\/\/([^/]*)(.*)$/s.exec(text) ?? [];
  setPath(url, isDrive(host) ? host + path : path);
  return isDrive(host) || setHost(url, host);
}

// `text` is what lies between the scheme and the query.
function parseHierarchy(url, text, base, hasScheme) {
  if (isSpecial(url.scheme)) {
    text = text.replaceAll("\\", "/");
    if (base?.scheme !== url.scheme) base = null;
    if (url.scheme === "file") return parseFile(url, text, base);
    return base && !text.startsWith("//")
      ? parseRelative(url, text, base)
      : parseAuthorityAndPath(url, text.replace(/^\/+/, ""));
  }
  if (text.startsWith("//")) return parseAuthorityAndPath(url, text.slice(2));
  if (!hasScheme) return parseRelative(url, text, base);
  if (text[0] === "/") setPath(url, text);
  else url.path = percent.encodeControls(text).replace(/ $/, "%20");
  return true;
}

const encodeQuery = (url, query) =>
  (isSpecial(url.scheme) ? percent.encodeSpecialQuery : percent.encodeQuery)(query);

// Null if it is not a URL. `base` is a record, or null.
function parseUrl(input, base) {
  const text = withoutBreaks(input.replace(/^[\0- ]+|[\0- ]+$/g, ""));
  const [, scheme, hierarchy, query, fragment] =
    /^(?:([a-z][a-z\d+.-]*):)?([^?#]*)(?:\?([^#]*))?(?:#(.*))?$/is.exec(text);
  if (!scheme && !base) return null;
  let url = {
    scheme: scheme?.toLowerCase() ?? base.scheme,
    username: "",
    password: "",
    host: null,
    port: null,
    path: [],
    query: null,
  };
  if (!scheme && typeof base.path === "string") {
    if (text[0] !== "#") return null;
    url = { ...base };
  } else if (!parseHierarchy(url, hierarchy, base, Boolean(scheme))) {
    return null;
  }
  if (query !== undefined) url.query = encodeQuery(url, query);
  url.fragment = fragment === undefined ? null : percent.encodeFragment(fragment);
  return url;
}

const serializePath = ({ path }) =>
  typeof path === "string" ? path : path.length === 0 ? "" : `/${path.join("/")}`;
const serializeHost = ({ host, port }) => (host ?? "") + (port === null ? "" : `:${port}`);

function serialize(url) {
  const { scheme, username, password, host, path, query, fragment } = url;
  const credentials = username || password ? `${username}${password && `:${password}`}@` : "";
  const looksLikeHost = Array.isArray(path) && path.length > 1 && path[0] === "";
  const authority =
    host !== null ? `//${credentials}${serializeHost(url)}` : looksLikeHost ? "/." : "";
  return `${scheme}:${authority}${serializePath(url)}${query === null ? "" : `?${query}`}${fragment === null ? "" : `#${fragment}`}`;
}

module.exports = {
  encodeQuery,
  isSpecial,
  parseUrl,
  serialize,
  serializeHost,
  serializePath,
  setHost,
  setPath,
  setPort,
  splitHostAndPort,
  withoutBreaks,
};
