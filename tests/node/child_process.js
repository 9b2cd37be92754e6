const {
  exec,
  execFile,
  execFileSync,
  execSync,
  fork,
  spawn,
  spawnSync,
} = require("node:child_process");
const { once } = require("node:events");
const { text } = require("node:stream/consumers");
const { promisify } = require("node:util");
const { record, show, showAsync } = require("./show");

const summary = ({ status, signal, stdout, stderr, error }) => [
  status,
  signal,
  stdout,
  stderr,
  error?.code,
];
const outcome = (start) =>
  new Promise((resolve) =>
    start((error, ...output) =>
      resolve([error && [error.message, error.code, error.killed, error.signal], ...output]),
    ),
  );
const untilClosed = (child) =>
  new Promise((resolve) =>
    ((log) => child.on("close", (...args) => resolve([log, args])))(
      record(child, "spawn error exit"),
    ),
  );
const big = "x".repeat(1 << 19);
process.env.FROM_PARENT = 7;

show(
  () => execSync("echo $FROM_PARENT"),
  () =>
    execFileSync("sh", ["-c", 'echo "$A $0"; pwd', "é b"], {
      env: { A: "1" },
      cwd: "/",
      encoding: "utf8",
    }),
  () =>
    summary(spawnSync("sh", ["-c", "cat; echo no >&2; exit 3"], { input: "in", encoding: "utf8" })),
  () => spawnSync("cat", { input: big }).stdout.length,
  () => summary(spawnSync("echo inherited", { shell: true, stdio: "inherit" })),
  () => summary(spawnSync("/no/such/program")),
  () => summary(spawnSync("sleep", ["5"], { timeout: 20 })),
  () => spawnSync("yes", { maxBuffer: 10 }).error.code,
  () => execSync("echo bad >&2; exit 2", { stdio: "pipe" }),
  () => execFileSync("/no/such/program", ["a"]),
  () => spawn(""),
  () => spawn("a", "b"),
);
const replier = require.resolve("./replier.js");
const converse = (child) =>
  new Promise((resolve) => {
    const log = record(child, "disconnect");
    child.on("message", (message) =>
      log.push(message) === 1 ? child.send({ big }) : child.disconnect(),
    );
    Promise.all([once(child, "exit"), once(child, "disconnect")]).then(([[code]]) =>
      resolve([log, code, child.connected]),
    );
  });
showAsync(
  () => converse(fork(replier, ["--an", "argument"], { execArgv: ["--no-warnings"] })),
  () => execFileSync(process.execPath, [replier, "alone"], { encoding: "utf8" }),
  () => untilClosed(spawn("sh", ["-c", "exit 4"])),
  () => untilClosed(spawn("/no/such/program")),
  () => ((child) => (child.kill("SIGKILL"), untilClosed(child)))(spawn("sleep", ["5"])),
  () =>
    ((child) => (child.stdin.end(big), text(child.stdout).then((all) => all === big)))(
      spawn("cat"),
    ),
  () =>
    ((first) =>
      text(
        first.stdout.pipe(
          ((second) => ((first.next = second), second.stdin))(spawn("tr", ["a", "b"])),
        ) && first.next.stdout,
      ))(spawn("echo", ["aa"])),
  () => once(spawn("sleep", ["5"], { signal: AbortSignal.timeout(5) }), "close"),
  () => outcome((done) => exec("echo out; echo err >&2", done)),
  () => outcome((done) => exec("echo err >&2; exit 1", done)),
  () => outcome((done) => execFile("sleep", ["5"], { timeout: 10 }, done)),
  () => outcome((done) => execFile("echo", ["abcdef"], { maxBuffer: 3, encoding: "buffer" }, done)),
  () => outcome((done) => execFile("/no/such/program", done)),
  () => promisify(exec)("echo promised"),
);
