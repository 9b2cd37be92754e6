// Runs programs in Node, each in a realm of its own. A line of input is a program as a JSON string,
// and a line of output is what it printed, likewise.
const readline = require("node:readline");
const vm = require("node:vm");

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  let output = "";
  const console = { log: (text) => (output += `${text}\n`) };
  const realm = vm.createContext(vm.constants.DONT_CONTEXTIFY, { microtaskMode: "afterEvaluate" });
  realm.console = console;
  try {
    vm.runInContext(`(function () {${JSON.parse(line)}})()`, realm);
  } catch (error) {
    output += `threw ${error}`;
  }
  process.stdout.write(`${JSON.stringify(output)}\n`);
});
