// URL.
const { codedError, missingArguments } = require("internal/errors");
const { defineLazy, exposeInterface, inspectAs } = require("internal/properties");
const parser = require("internal/url/parser");
const { encodeFragment, encodeUserInfo } = require("internal/url/percent");

const { isSpecial, parseUrl, withoutBreaks } = parser;

function parseWithBase(input, base) {
  const baseRecord = base === undefined ? null : parseUrl(`${base}`, null);
  return base !== undefined && !baseRecord ? null : parseUrl(`${input}`, baseRecord);
}

function parseOrThrow(input, base) {
  const record = parseWithBase(input, base);
  if (record) return record;
  const error = codedError(TypeError, "ERR_INVALID_URL", "Invalid URL", { input: `${input}` });
  throw base === undefined ? error : Object.assign(error, { base: `${base}` });
}

const takesCredentials = (url) => Boolean(url.host) && url.scheme !== "file";
const hasCredentialsOrPort = (url) =>
  url.username !== "" || url.password !== "" || url.port !== null;

function changeHost(url, value, allowsPort) {
  const text = withoutBreaks(value).split(isSpecial(url.scheme) ? /[/\\?#]/ : /[/?#]/)[0];
  const [host, port] = url.scheme === "file" ? [text] : parser.splitHostAndPort(text);
  if (typeof url.path === "string" || (port !== undefined && !allowsPort)) return;
  if (host === "" && (port !== undefined || hasCredentialsOrPort(url))) return;
  const digits = /^\d+/.exec(port ?? "");
  if (parser.setHost(url, host) && digits) parser.setPort(url, digits[0]);
}

class URL {
  #record;
  // Null until `searchParams` is read.
  #link = null;

  constructor(input, base = undefined) {
    if (arguments.length === 0) throw missingArguments("url");
    this.#record = parseOrThrow(input, base);
  }

  static canParse(input, base = undefined) {
    return parseWithBase(input, base) !== null;
  }
  static parse(input, base = undefined) {
    return URL.canParse(input, base) ? new URL(input, base) : null;
  }

  toString() {
    return this.href;
  }
  toJSON() {
    return this.href;
  }

  get href() {
    return parser.serialize(this.#record);
  }
  set href(value) {
    this.#record = parseOrThrow(value);
    this.#link?.reset(this.search);
  }

  get origin() {
    const { scheme } = this.#record;
    if (scheme === "blob")
      return (/^https?:/.test(this.pathname) && URL.parse(this.pathname)?.origin) || "null";
    return isSpecial(scheme) && scheme !== "file" ? `${scheme}://${this.host}` : "null";
  }

  get protocol() {
    return `${this.#record.scheme}:`;
  }
  set protocol(value) {
    const url = this.#record;
    const scheme = /^([a-z][a-z\d+.-]*)(?::|$)/.exec(withoutBreaks(`${value}`).toLowerCase())?.[1];
    if (!scheme || isSpecial(scheme) !== isSpecial(url.scheme)) return;
    if (
      (scheme === "file" && hasCredentialsOrPort(url)) ||
      (url.scheme === "file" && url.host === "")
    )
      return;
    url.scheme = scheme;
    parser.setPort(url, this.port);
  }

  get username() {
    return this.#record.username;
  }
  set username(value) {
    if (takesCredentials(this.#record)) this.#record.username = encodeUserInfo(`${value}`);
  }

  get password() {
    return this.#record.password;
  }
  set password(value) {
    if (takesCredentials(this.#record)) this.#record.password = encodeUserInfo(`${value}`);
  }

  get host() {
    return parser.serializeHost(this.#record);
  }
  set host(value) {
    changeHost(this.#record, `${value}`, true);
  }

  get hostname() {
    return this.#record.host ?? "";
  }
  set hostname(value) {
    changeHost(this.#record, `${value}`, false);
  }

  get port() {
    return `${this.#record.port ?? ""}`;
  }
  set port(value) {
    const digits = /^\d+|^$/.exec(withoutBreaks(`${value}`));
    if (digits && takesCredentials(this.#record)) parser.setPort(this.#record, digits[0]);
  }

  get pathname() {
    return parser.serializePath(this.#record);
  }
  set pathname(value) {
    const url = this.#record;
    const text = withoutBreaks(`${value}`) || (url.host === null ? "/" : "");
    if (typeof url.path !== "string")
      parser.setPath(url, isSpecial(url.scheme) ? text.replaceAll("\\", "/") : text);
  }

  get search() {
    return this.#record.query ? `?${this.#record.query}` : "";
  }
  set search(value) {
    const text = `${value}`;
    this.#record.query =
      text === "" ? null : parser.encodeQuery(this.#record, withoutBreaks(text.replace(/^\?/, "")));
    this.#link?.reset(this.search);
  }

  get searchParams() {
    const { linkSearchParams } = require("internal/url/search_params");
    this.#link ??= linkSearchParams(this.search, (query) => (this.#record.query = query || null));
    return this.#link.params;
  }

  get hash() {
    return this.#record.fragment ? `#${this.#record.fragment}` : "";
  }
  set hash(value) {
    const text = `${value}`;
    this.#record.fragment =
      text === "" ? null : encodeFragment(withoutBreaks(text.replace(/^#/, "")));
  }
}
exposeInterface(URL);
const SHOWN =
  "href origin protocol username password host hostname port pathname search searchParams hash";
inspectAs(URL, (url) => Object.fromEntries(SHOWN.split(" ").map((name) => [name, url[name]])));

exports.URL = URL;
defineLazy(exports, "internal/url/search_params", "URLSearchParams");
