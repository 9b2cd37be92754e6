// Checking and converting the arguments of fs.
const { findEncoding } = require("internal/encodings");
const errors = require("internal/errors");

const { checkInteger, invalidType, invalidValue } = errors;
const constants = require("binding/constants").files();
const { O_APPEND, O_CREAT, O_EXCL, O_RDONLY, O_RDWR, O_SYNC, O_TRUNC, O_WRONLY } = constants;

// Always a string.
function toPath(path, name = "path") {
  if (typeof path !== "string") {
    if (path instanceof Uint8Array) path = require("buffer").Buffer.from(path).toString();
    else if (path?.href && path.protocol && path.auth === undefined)
      path = require("url").fileURLToPath(path);
    else throw invalidType(name, "of type string or an instance of Buffer or URL", path);
  }
  if (path.includes("\0"))
    throw invalidValue(name, path, "must be a string, Uint8Array, or URL without null bytes");
  return path;
}

const toDescriptor = (fd) => checkInteger(fd, "fd", 0, 2 ** 31 - 1);

// Also takes a FileHandle.
const toPathOrDescriptor = (file) =>
  typeof file === "number" || typeof file?.fd === "number"
    ? toDescriptor(file.fd ?? file)
    : toPath(file);

function toFlags(flags, fallback) {
  flags ??= fallback;
  if (typeof flags === "number") return flags;
  if (flags === "r") return O_RDONLY;
  if (!/^(rs?|sr|[wa]x?|x[wa]|as|sa)\+?$/.test(flags)) throw invalidValue("flags", flags);
  const meanings = {
    r: 0,
    w: O_CREAT | O_TRUNC,
    a: O_CREAT | O_APPEND,
    x: O_EXCL,
    s: O_SYNC,
    "+": 0,
  };
  const access = flags.includes("+") ? O_RDWR : flags.includes("r") ? O_RDONLY : O_WRONLY;
  return Array.from(flags).reduce((bits, letter) => bits | meanings[letter], access);
}

function toMode(mode, fallback) {
  mode ??= fallback;
  if (typeof mode !== "string") return checkInteger(mode, "mode", 0, 2 ** 32 - 1);
  if (!/^[0-7]+$/.test(mode))
    throw invalidValue("mode", mode, "must be a 32-bit unsigned integer or an octal string");
  return parseInt(mode, 8);
}

function toSeconds(time, name = "time") {
  if (time instanceof Date) return time.getTime() / 1000;
  if (typeof time === "string" && !Number.isNaN(+time)) return +time;
  if (Number.isFinite(time)) return time < 0 ? Date.now() / 1000 : time;
  throw invalidType(name, "an instance of Date or an Time in seconds", time);
}

const NO_OPTIONS = Object.freeze({});

// A string stands for the encoding.
function toOptions(options) {
  if (options == null || typeof options === "function") return NO_OPTIONS;
  if (typeof options === "string") options = { encoding: options };
  else if (typeof options !== "object")
    throw invalidType("options", "one of type string or object", options);
  const { encoding, signal } = options;
  if (encoding && encoding !== "buffer" && findEncoding(encoding) === undefined) {
    throw invalidValue("encoding", encoding, "is invalid encoding");
  }
  if (signal?.aborted) throw new errors.AbortError(signal);
  return options;
}

const isUtf8 = (encoding) => !encoding || findEncoding(encoding) === 0;

// Bytes, or a string that the binding is to write as UTF-8.
function toData(data, encoding, name = "data") {
  if (typeof data === "string")
    return isUtf8(encoding) ? data : require("buffer").Buffer.from(data, encoding);
  if (!ArrayBuffer.isView(data)) throw invalidType(name, errors.STRING_OR_BYTES, data);
  return data;
}

// A file name, in the encoding that the caller asked for.
function encodeName(name, { encoding }) {
  if (isUtf8(encoding)) return name;
  const bytes = require("buffer").Buffer.from(name);
  return encoding === "buffer" ? bytes : bytes.toString(encoding);
}

// An error that Node finds by itself, and words like a system error.
function fileSystemError(errorCode, summary, { code, errno, message, syscall, path }) {
  const error = new Error(`${summary}: ${syscall} returned ${code} (${message}) ${path}`);
  require("internal/properties").defineHidden(error, "name", "SystemError");
  return Object.assign(error, {
    code: errorCode,
    info: { code, message, path, syscall, errno },
    errno,
    syscall,
    path,
  });
}

module.exports = {
  constants,
  encodeName,
  fileSystemError,
  isUtf8,
  toData,
  toDescriptor,
  toFlags,
  toMode,
  toOptions,
  toPath,
  toPathOrDescriptor,
  toSeconds,
};
