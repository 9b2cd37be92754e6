// From the arguments of spawn and its kin to what the binding starts a child with.
const {
  checkObject,
  checkString,
  invalidType,
  invalidValue,
  unsupported,
} = require("internal/errors");
const { toPath } = require("internal/fs/arguments");

// As bindings/Spawn.cpp numbers them.
const IGNORED = -1;
const PIPED = -2;

function checkText(text, name) {
  if (checkString(text, name).includes("\0"))
    throw invalidValue(name, text, "must be a string without null bytes");
  return text;
}

function descriptorFor(stream, index) {
  if (
    stream === "pipe" ||
    stream === "overlapped" ||
    stream === "ipc" ||
    (stream == null && index < 3)
  )
    return PIPED;
  if (stream === "ignore" || stream == null) return IGNORED;
  const fd =
    stream === "inherit"
      ? index
      : typeof stream === "object"
        ? require("internal/pipe").descriptorOf(stream)
        : stream;
  if (!Number.isInteger(fd)) throw invalidValue("stdio", stream);
  return fd;
}

// Both `args` and `options` may be left out.
function splitArguments(args, options) {
  if (args == null || Array.isArray(args))
    return [args ?? [], checkObject(options ?? {}, "options")];
  if (typeof args !== "object") throw invalidType("args", "object", args);
  return [[], args];
}

// To a program, its own executable is Node. This gives the arguments that make that run a script,
// and adds to `variables` what it needs. Node's own flags are dropped.
function asNode(args, cwd, variables) {
  const at = args.findIndex((arg) => arg[0] !== "-");
  if (
    at < 0 ||
    args.slice(0, at).some((flag) => /^(-[epr]|--(eval|print|require|import))(=|$)/.test(flag))
  ) {
    throw unsupported(`running process.execPath with ${args.join(" ") || "no script"}`);
  }
  let script = require("path").resolve(cwd, args[at]);
  try {
    script = require("module").createRequire(script).resolve(script);
  } catch {
    // The child reports it.
  }
  if (!require("binding/system").isBuiltExecutable()) return ["run", script, ...args.slice(at + 1)];
  variables.push(`KILN_SCRIPT=${script}`);
  return args.slice(at + 1);
}

function toLaunch(file, givenArgs, options) {
  if (checkText(file, "file") === "") throw invalidValue("file", file, "cannot be empty");
  let args = givenArgs.map((arg, i) => checkText(`${arg}`, `args[${i}]`));
  const { shell, argv0, cwd, env, stdio = "pipe", detached, uid, gid } = options;
  if (shell)
    [file, args] = [
      typeof shell === "string" ? shell : "/bin/sh",
      ["-c", [file, ...args].join(" ")],
    ];
  const variables = [];
  const source = env ?? process.env;
  for (const name in source) {
    if (source[name] !== undefined)
      variables.push(checkText(`${name}=${source[name]}`, `options.env['${name}']`));
  }
  const streams = Array.isArray(stdio) ? stdio : [stdio, stdio, stdio];
  const folder = cwd ? toPath(cwd, "options.cwd") : "";
  const channelIndex = streams.indexOf("ipc");
  if (channelIndex >= 0) variables.push(`NODE_CHANNEL_FD=${channelIndex}`);
  if (file === process.execPath) args = asNode(args, folder, variables);
  return {
    file,
    args: [argv0 ?? file, ...args],
    env: variables,
    cwd: folder,
    channelIndex,
    stdio: Array.from({ length: Math.max(streams.length, 3) }, (_, i) =>
      descriptorFor(streams[i], i),
    ),
    detached,
    uid,
    gid,
  };
}

module.exports = { splitArguments, toLaunch };
