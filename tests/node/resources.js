const timers = () => process.getActiveResourcesInfo().filter((name) => !name.endsWith("Wrap"));
console.log(timers());
const timeout = setTimeout(() => {}, 5000);
setTimeout(() => {}, 5000).unref();
setImmediate(() => {});
require("fs").stat("/", () => {});
console.log(timers());
clearTimeout(timeout);
process.once("beforeExit", () => console.log(timers(), "fs" in process.binding("natives")));
