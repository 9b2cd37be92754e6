// The order of ticks, promise jobs, timers and process events.
const log = (text) => () => console.log(text);
process.on("exit", (code) => console.log("exit", code));
process.once("beforeExit", () => setTimeout(log("after beforeExit")));
process.on("unhandledRejection", (reason) => console.log("unhandled", reason));
process.on("uncaughtException", (error) => console.log("uncaught", error.message));

Promise.resolve().then(log("job")).then(() => process.nextTick(log("tick from a job"))).finally(log("finally"));
process.nextTick((a, b) => console.log("tick", a, b), 1, 2);
queueMicrotask(log("microtask"));
Promise.reject("lost");
const caughtLater = Promise.reject("caught");
process.nextTick(() => caughtLater.catch(log("caught in time")));

async function* count() {
  try { yield 1; yield Promise.resolve(2); yield 3; } finally { console.log("closed"); }
}
async function timers() {
  for await (const n of count()) if (n === 2) break;
  console.log(await Array.fromAsync(count(), (n) => n * 2));
  console.log(await Promise.allSettled([1, Promise.reject(2)]), await Promise.any([Promise.reject(1), 2]));
  await new Promise((resolve) => setTimeout(resolve));
  clearTimeout(setTimeout(log("never")));
  clearTimeout(+setTimeout(log("never")));
  setTimeout(log("never"), 1e6).unref();
  setTimeout(() => { Promise.resolve().then(log("between timers")); throw new Error("in a timer"); }, 2);
  setTimeout(() => {
    let rounds = 0;
    const interval = setInterval(() => ++rounds === 3 && (clearInterval(interval), console.log("interval done")), 1);
  }, 2);
  setImmediate(log("immediate"));
}
timers();
try { setTimeout("code"); } catch (error) { console.log(error.code, error.message); }
process.stdout.write("written\n");
console.log(require.main === module, module.exports === exports, typeof process.hrtime.bigint());
throw new Error("in the main file");
