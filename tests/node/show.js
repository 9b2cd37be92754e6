// How the tests of this folder print what they observe.
const { inspect } = require("node:util");

const describe = (value) => inspect(value, { depth: 6, breakLength: Infinity });

function describeError(error) {
  const { code, errno, syscall, path, dest } = error;
  const details = Object.entries({ code, errno, syscall, path, dest }).filter(
    ([, value]) => value !== undefined,
  );
  return `threw ${error.name}: ${JSON.stringify(error.message)} ${describe(Object.fromEntries(details))}`;
}

const labelOf = (action) =>
  `${action}`
    .replace(/^(async )?\(\) =>\s*/, "")
    .replace(/\s+/g, " ")
    .slice(0, 110);

// Prints the text of each function, and what it gives or throws.
function show(...actions) {
  for (const action of actions) {
    let outcome;
    try {
      outcome = describe(action());
    } catch (error) {
      outcome = describeError(error);
    }
    console.log(`${labelOf(action)}\n    ${outcome}`);
  }
}

// The same for functions that may give promises, one after another.
async function showAsync(...actions) {
  for (const action of actions) {
    const outcome = await Promise.try(action).then(describe, describeError);
    console.log(`${labelOf(action)}\n    ${outcome}`);
  }
}

// Makes a new empty folder the current one, and removes it at exit.
function enterScratchFolder() {
  const fs = require("node:fs");
  const folder = fs.mkdtempSync(`${require("node:os").tmpdir()}/kiln-test-`);
  process.chdir(folder);
  process.on("exit", () => fs.rmSync(folder, { recursive: true }));
}

// Gives a list that gets the name of each of these events as it is emitted.
function record(emitter, names, log = [], prefix = "") {
  for (const name of names.split(" ")) {
    emitter.on(name, (value) =>
      log.push(
        prefix + name + (value === undefined ? "" : `:${value?.code ?? value?.message ?? value}`),
      ),
    );
  }
  return log;
}

// Lets all that is under way in memory finish.
const settled = (value) =>
  new Promise((resolve) => setImmediate(() => setImmediate(resolve, value)));

module.exports = { enterScratchFolder, record, settled, show, showAsync };
