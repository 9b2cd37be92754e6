// The members of `process` that few programs use. LazyProperties.h lists them.
const system = require("binding/system");
const { builtinModule } = require("binding/values");
const {
  checkInteger,
  checkString,
  codedError,
  errnoError,
  invalidType,
  unsupported,
} = require("internal/errors");

function kill(pid, signal = "SIGTERM") {
  if (pid != (pid | 0)) throw invalidType("pid", "number", pid);
  const error = system.kill(pid | 0, require("internal/signals").signalNumber(signal));
  if (error) throw errnoError(error, "kill");
  return true;
}

function umask(mask) {
  const previous = system.umask(
    typeof mask === "string" ? parseInt(mask, 8) : checkInteger(mask ?? 0, "mask", 0),
  );
  if (mask === undefined) system.umask(previous);
  return previous;
}

let captureCallback = null;

function setUncaughtExceptionCaptureCallback(callback) {
  if (captureCallback && callback) {
    const message =
      "`process.setupUncaughtExceptionCapture()` was called while a capture callback was already active";
    throw codedError(Error, "ERR_UNCAUGHT_EXCEPTION_CAPTURE_ALREADY_SET", message);
  }
  if (captureCallback) process.off("uncaughtException", captureCallback);
  if (callback) process.on("uncaughtException", callback);
  captureCallback = callback;
}

module.exports = {
  title: "node",
  ppid: system.identity().ppid,
  release: { name: "node" },
  config: { target_defaults: {}, variables: {} },
  features: {
    inspector: false,
    debug: false,
    uv: true,
    ipv6: false,
    tls: false,
    require_module: true,
    typescript: "strip",
  },
  allowedNodeEnvironmentFlags: new Set(),
  // Packages read the C library's name from this.
  report: {
    getReport: () => ({ header: { glibcVersionRuntime: system.libcVersion() }, sharedObjects: [] }),
  },
  chdir: (directory) => system.changeDirectory(process.cwd(), checkString(directory, "directory")),
  umask,
  kill,
  abort: () => kill(process.pid, "SIGABRT"),
  getuid: () => system.identity().uid,
  geteuid: () => system.identity().euid,
  getgid: () => system.identity().gid,
  getegid: () => system.identity().egid,
  getgroups() {
    const { groups, egid } = system.identity();
    return groups.includes(egid) ? groups : [...groups, egid];
  },
  resourceUsage: system.usage,
  availableMemory: system.freeMemory,
  constrainedMemory: system.memoryLimit,
  getBuiltinModule: (name) => builtinModule(checkString(name, "id")),
  loadEnvFile(path = ".env") {
    const variables = require("util").parseEnv(require("fs").readFileSync(path, "utf8"));
    for (const name in variables) process.env[name] ??= variables[name];
  },
  getActiveResourcesInfo: system.activeResources,
  binding(name) {
    // Old packages take the names of the builtin modules from here. Node also gives their sources.
    if (name === "natives") {
      return Object.fromEntries(builtinModule("module").builtinModules.map((id) => [id, ""]));
    }
    if (name !== "constants") throw unsupported(`process.binding('${name}')`);
    return { os: require("os").constants, fs: require("fs").constants };
  },
  // Stack traces never follow source maps, so this only remembers the wish.
  sourceMapsEnabled: false,
  setSourceMapsEnabled: (isEnabled) => void (process.sourceMapsEnabled = isEnabled),
  setUncaughtExceptionCaptureCallback,
  hasUncaughtExceptionCaptureCallback: () => captureCallback !== null,
};
require("internal/unsupported").addPlaceholders(
  module.exports,
  "process",
  "dlopen execve initgroups setegid seteuid setgid setgroups setuid",
);
