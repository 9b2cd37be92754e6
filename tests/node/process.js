const { Console } = require("node:console");
const EventEmitter = require("node:events");
const fs = require("node:fs");
const os = require("node:os");
const { PassThrough } = require("node:stream");
const timers = require("node:timers/promises");
const { show, showAsync } = require("./show");

function callSites(skipped) {
  const holder = {};
  const previous = Error.prepareStackTrace;
  Error.prepareStackTrace = (error, sites) => sites;
  Error.captureStackTrace(holder, skipped);
  const { stack } = holder;
  Error.prepareStackTrace = previous;
  return stack;
}
function caller() {
  return callSites(callSites)[0];
}
class Shape {
  constructor(read) {
    this.trace = read();
  }
  static make() {
    return new Shape(() => new Error().stack).trace;
  }
  draw() {
    return Shape.make();
  }
}
const drawer = {
  run() {
    return new Shape(Object).draw();
  },
};
function captured(action) {
  const [written, { write }] = [[], process.stdout];
  process.stdout.write = (text) => written.push(text);
  action();
  process.stdout.write = write;
  return written;
}
const ordered = (action) =>
  new Promise((resolve) =>
    ((log) =>
      action(
        (name) => () => log.push(name),
        () => resolve(log),
      ))([]),
  );

const heading = (error) => error.stack.split("\n")[0];
console.table(new Map([["a", [1, 2, 3, 4]]]));
console.table(new Set([1]));
show(
  () => heading(Object.assign(new Error("first"), { name: "Renamed", message: "second" })),
  () =>
    ((error) => [heading(error), heading(Object.assign(error, { message: "b" }))])(new Error("a")),
  () =>
    [() => fs.statSync(), () => require("node:assert").fail(), () => atob("*")].map((action) => {
      try {
        action();
      } catch (error) {
        return heading(error);
      }
    }),
  () =>
    ((timer) => [process.getActiveResourcesInfo().includes("Timeout"), clearTimeout(timer)])(
      setTimeout(() => {}, 9),
    ),
  () =>
    drawer
      .run()
      .split("\n")
      .slice(2, 6)
      .map((line) => line.split(" (")[0].trim()),
  () =>
    ((site) => [
      site.getFunctionName(),
      site.getLineNumber(),
      site.getColumnNumber(),
      site.getFileName() === __filename,
      site.isNative(),
      site.isEval(),
    ])(caller()),
  () => (
    (process.env.A = 1),
    (process.env.B = undefined),
    [process.env.A, process.env.B, delete process.env.A, "A" in process.env, { ...process.env }.B]
  ),
  () => [
    typeof process.on,
    process instanceof EventEmitter,
    process.constructor.name,
    `${process}`,
    process.release.name,
  ],
  () => process.chdir("/no/such/folder".slice(0, 0) + "/") ?? process.chdir("/no/such/folder"),
  () => process.kill(2 ** 30, 0),
  () => process.kill(process.pid, "SIGNOPE"),
  () => [
    process.getBuiltinModule("node:fs") === fs,
    process.getBuiltinModule("nope"),
    process.getuid() === os.userInfo().uid,
  ],
  () => [
    process.stdout.fd,
    process.stdout.isTTY,
    process.stdout.writable,
    require("node:tty").isatty(1),
  ],
  () => captured(() => console.log("a", { b: 1 })),
  () => [
    process.stdout.write("1 "),
    fs.writeSync(1, "2 "),
    process.stdout.write(Buffer.from("3 ")),
    process.stdout.write("340a", "hex"),
  ],
  () =>
    ((out) =>
      ((c) => (
        c.group("g"),
        c.log("%d", 1, [2]),
        c.groupEnd(),
        c.count(),
        c.table([{ a: 1 }]),
        out.read()
      ))(new Console(out)))(new PassThrough({ encoding: "utf8" })),
  () => [
    os.EOL,
    os.platform(),
    os.type(),
    os.endianness(),
    os.constants.signals.SIGTERM,
    os.constants.errno.ENOENT,
    os.cpus().length > 0,
    os.totalmem() > os.freemem(),
  ],
  () => ((process.env.TMPDIR = "/a/"), (process.env.HOME = "/b"), [os.tmpdir(), os.homedir()]),
  () => (
    performance.mark("a", { startTime: 1 }),
    performance.mark("b", { startTime: 3 }),
    [
      performance.measure("m", "a", "b").duration,
      performance.getEntriesByType("mark").map((entry) => entry.name),
    ]
  ),
  () => performance.measure("m", "unset"),
  () => [
    require("node:worker_threads").isMainThread,
    ["1.2.3.4", "::1", "1.2.3"].map(require("node:net").isIP),
    require("node:http").STATUS_CODES[404],
  ],
);
const storage = new (require("node:async_hooks").AsyncLocalStorage)();
const storesSeen = (name) =>
  storage.run(name, async () => {
    const read = () => storage.getStore();
    const through = (queue) => new Promise((resolve) => queue(() => resolve(read())));
    const queues = [
      setTimeout,
      setImmediate,
      process.nextTick,
      queueMicrotask,
      (done) => fs.stat("/", done),
    ];
    return [
      await 0,
      read(),
      await Promise.resolve().then(read),
      ...(await Promise.all(queues.map(through))),
      read(),
      storage.exit(read),
    ];
  });
showAsync(
  () =>
    Promise.all([
      storesSeen("a"),
      storesSeen("b"),
      timers.setImmediate().then(() => storage.getStore()),
    ]),
  () =>
    ordered((note, done) =>
      fs.stat("/", () => {
        setTimeout(() => done(note("timeout")()), 5);
        setImmediate(
          () => (
            note("immediate 1")(),
            Promise.resolve().then(note("its job")),
            process.nextTick(note("its tick"))
          ),
        );
        setImmediate(note("immediate 2"));
        queueMicrotask(() => (note("job 1")(), process.nextTick(note("tick of job"))));
        Promise.resolve().then(note("job 2"));
        process.nextTick(note("tick"));
      }),
    ),
  () =>
    new Promise((resolve) => {
      const keepAlive = setTimeout(() => {}, 10_000);
      process
        .once("SIGUSR2", (...args) => resolve([args, clearTimeout(keepAlive)]))
        .kill(process.pid, "SIGUSR2");
    }),
  () =>
    new Promise((resolve) => {
      process.once("uncaughtException", (error, origin) => resolve([error.message, origin]));
      fs.stat("/", () => {
        throw new Error("in a callback");
      });
    }),
  () =>
    new Promise((resolve) => {
      process.once("uncaughtException", (error, origin) => resolve([error.message, origin]));
      Promise.reject(new Error("unhandled"));
    }),
  async () => {
    let count = 0;
    for await (const step of timers.setInterval(1, 2)) if ((count += step) > 4) break;
    return count;
  },
  () =>
    new Promise(
      (resolve) => (
        new PerformanceObserver((list, observer) =>
          resolve([list.getEntries()[0].name, observer.disconnect()]),
        ).observe({ type: "mark" }),
        performance.mark("seen")
      ),
    ),
);
process.once("beforeExit", () => fs.stat("/", () => console.log("work after beforeExit")));
process.on("exit", (code) => console.log("exit", code));
