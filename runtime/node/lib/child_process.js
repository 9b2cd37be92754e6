// child_process: running other programs.
const binding = require("binding/spawn");
const watchers = require("binding/watchers");
const EventEmitter = require("events");
const {
  AbortError,
  checkSignal,
  codedError,
  errnoError,
  unsupported,
  whenAborted,
} = require("internal/errors");
const { customPromisify, defineHidden } = require("internal/properties");
const { signalName, signalNumber } = require("internal/signals");
const { splitArguments, toLaunch } = require("internal/spawn_options");

const DEFAULT_MAX_BUFFER = 1024 * 1024;

function spawnError(errno, syscall, { file, args }) {
  return Object.assign(errnoError(errno, `${syscall} ${file}`), {
    path: file,
    spawnargs: args.slice(1),
  });
}

class ChildProcess extends EventEmitter {
  // Null unless it is running.
  #watcher = null;
  // The exit, and the closing of each stream of output.
  #awaited = 1;
  connected = false;
  signalCode = null;
  exitCode = null;
  killed = false;

  spawn(launch) {
    const { error, watcher, pid, pipes } = binding.spawn(launch, (status, signal) =>
      this.#finish(status, signal),
    );
    const { Socket } = require("internal/pipe");
    this.#watcher = watcher;
    this.spawnfile = launch.file;
    this.spawnargs = launch.args;
    this.pid = error ? undefined : pid;
    this.stdio = pipes.map((fd, i) =>
      fd < 0
        ? null
        : new Socket(fd, { readable: i > 0, writable: i === 0 || i > 2, allowHalfOpen: false }),
    );
    [this.stdin, this.stdout, this.stderr] = this.stdio;
    for (const stream of this.stdio.slice(1).filter(Boolean)) {
      this.#awaited++;
      stream.on("close", () => this.#closeIfDone()).read(0);
    }
    if (launch.channelIndex >= 0) {
      require("internal/channel").attachChannel(this, this.stdio[launch.channelIndex]);
      this.stdio[launch.channelIndex] = null;
    }
    process.nextTick(() =>
      error ? this.#finish(error, 0, spawnError(error, "spawn", launch)) : this.emit("spawn"),
    );
  }

  #finish(status, signal, error) {
    watchers.close(this.#watcher);
    this.#watcher = null;
    this.signalCode = signalName(signal);
    this.exitCode = signal ? null : status;
    this.stdin?.destroy();
    if (error) this.emit("error", error);
    else this.emit("exit", this.exitCode, this.signalCode);
    // Output that nobody reads would keep its stream from closing.
    process.nextTick(() => this.stdio.forEach((stream) => stream?.readable && stream.resume()));
    this.#closeIfDone();
  }

  #closeIfDone() {
    if (--this.#awaited === 0) this.emit("close", this.exitCode, this.signalCode);
  }

  kill(signal = "SIGTERM") {
    const number = signalNumber(signal);
    const isSent =
      this.#watcher !== null &&
      this.pid !== undefined &&
      require("binding/system").kill(this.pid, number) === 0;
    this.killed ||= isSent;
    return isSent;
  }

  ref() {
    if (this.#watcher !== null) watchers.setReferenced(this.#watcher, true);
  }
  unref() {
    if (this.#watcher !== null) watchers.setReferenced(this.#watcher, false);
  }
  [Symbol.dispose]() {
    if (!this.killed) this.kill();
  }
}

function spawn(file, givenArgs, givenOptions) {
  const [args, options] = splitArguments(givenArgs, givenOptions);
  const { timeout, killSignal, signal } = options;
  checkSignal(signal);
  const child = new ChildProcess();
  child.spawn(toLaunch(file, args, options));
  if (timeout > 0 && child.pid) {
    const timer = setTimeout(() => child.kill(killSignal), timeout);
    child.once("exit", () => clearTimeout(timer));
  }
  const abort = () => child.kill(killSignal) && child.emit("error", new AbortError(signal));
  if (signal?.aborted) process.nextTick(abort);
  else if (signal) child.once("exit", whenAborted(signal, abort));
  return child;
}

function fork(script, givenArgs, givenOptions) {
  const [args, options] = splitArguments(givenArgs, givenOptions);
  const {
    execPath = process.execPath,
    execArgv = [],
    silent,
    stdio = silent ? "pipe" : "inherit",
  } = options;
  if (options.serialization === "advanced")
    throw unsupported("the 'advanced' serialization of fork");
  const streams = Array.isArray(stdio) ? stdio : [stdio, stdio, stdio, "ipc"];
  const { toPath } = require("internal/fs/arguments");
  return spawn(execPath, [...execArgv, toPath(script, "modulePath"), ...args], {
    ...options,
    stdio: streams,
    shell: false,
  });
}

const decode = (bytes, encoding) =>
  bytes && Buffer.isEncoding(encoding) ? bytes.toString(encoding) : bytes;

function execFile(file, ...rest) {
  const callback = rest.find((arg) => typeof arg === "function");
  const [args, options] = splitArguments(...rest.filter((arg) => arg !== callback));
  const { encoding = "utf8", maxBuffer = DEFAULT_MAX_BUFFER, timeout, killSignal } = options;
  const child = spawn(file, args, { ...options, stdio: "pipe", timeout: 0 });
  const cmd = [file, ...args].join(" ");
  let failure = null;
  let isReported = false;

  function stop(error) {
    failure ??= error;
    child.stdout.destroy();
    child.stderr.destroy();
    child.kill(killSignal);
  }
  const timer = timeout > 0 ? setTimeout(stop, timeout, null) : undefined;

  const outputs = ["stdout", "stderr"].map((name) => {
    const chunks = [];
    let room = maxBuffer;
    if (Buffer.isEncoding(encoding)) child[name].setEncoding(encoding);
    child[name].on("data", (chunk) => {
      chunks.push(chunk.slice(0, Math.max(room, 0)));
      if ((room -= Buffer.byteLength(chunk)) < 0)
        stop(
          codedError(
            RangeError,
            "ERR_CHILD_PROCESS_STDIO_MAXBUFFER",
            `${name} maxBuffer length exceeded`,
          ),
        );
    });
    return () => (child[name].readableEncoding ? chunks.join("") : Buffer.concat(chunks));
  });

  function report(code, signal) {
    if (isReported) return;
    isReported = true;
    clearTimeout(timer);
    const [stdout, stderr] = outputs.map((collect) => collect());
    if (code !== 0)
      failure ??= Object.assign(new Error(`Command failed: ${cmd}\n${stderr}`), {
        code,
        killed: child.killed,
        signal,
      });
    callback?.(failure && Object.assign(failure, { cmd }), stdout, stderr);
  }
  child.on("close", report);
  child.on("error", (error) => report(stop(error)));
  return child;
}

const throughShell = (options) => ({
  ...options,
  shell: typeof options?.shell === "string" ? options.shell : true,
});

function exec(command, options, callback) {
  if (typeof options === "function") [options, callback] = [undefined, options];
  return exports.execFile(command, throughShell(options), callback);
}

for (const run of [exec, execFile]) {
  defineHidden(run, customPromisify, (...args) => {
    const { promise, resolve, reject } = Promise.withResolvers();
    promise.child = run(...args, (error, stdout, stderr) =>
      error ? reject(Object.assign(error, { stdout, stderr })) : resolve({ stdout, stderr }),
    );
    return promise;
  });
}

function spawnSync(file, givenArgs, givenOptions) {
  const [args, options] = splitArguments(givenArgs, givenOptions);
  const {
    input,
    encoding,
    timeout,
    maxBuffer = DEFAULT_MAX_BUFFER,
    killSignal = "SIGTERM",
  } = options;
  const launch = toLaunch(file, args, options);
  const bytes =
    typeof input === "string"
      ? Buffer.from(input, Buffer.isEncoding(encoding) ? encoding : "utf8")
      : input;
  const { error, pid, hasRun, status, signal, output } = binding.run(
    launch,
    bytes,
    timeout,
    maxBuffer ?? Infinity,
    signalNumber(killSignal),
  );
  const texts = hasRun ? output.map((collected) => decode(collected, encoding)) : null;
  return {
    ...(error !== 0 && { error: spawnError(error, "spawnSync", launch) }),
    status: hasRun && !signal ? status : null,
    signal: signalName(signal),
    output: texts,
    pid: hasRun ? pid : 0,
    stdout: texts?.[1],
    stderr: texts?.[2],
  };
}

function execFileSync(file, givenArgs, givenOptions) {
  const [args, options] = splitArguments(givenArgs, givenOptions);
  const result = spawnSync(file, args, options);
  if (!options.stdio && result.stderr?.length > 0) process.stderr.write(result.stderr);
  if (!result.error && result.status === 0) return result.stdout;
  const message = `Command failed: ${[file, ...args].join(" ")}${result.stderr?.length > 0 ? `\n${result.stderr}` : ""}`;
  throw Object.assign(result.error ?? new Error(message), result);
}

Object.assign(exports, {
  ChildProcess,
  exec,
  execFile,
  execFileSync,
  execSync: (command, options) => execFileSync(command, throughShell(options)),
  fork,
  spawn,
  spawnSync,
});
