const vm = require("node:vm");
const { show } = require("./show");

const sandbox = vm.createContext({ count: 1, add: (a, b) => a + b });
const run = (code) => vm.runInContext(code, sandbox);
show(
  () => [vm.runInThisContext("var fromScript = 6 * 7; typeof require"), globalThis.fromScript],
  () => [
    run(
      "count += add(1, 2); var declared = 1; implicit = 2; function made() {} let hidden = 3; count",
    ),
    Object.keys(sandbox).sort(),
  ],
  () => (
    (sandbox.declared = 10),
    (sandbox.late = 5),
    run("[declared, late, hidden, globalThis.count].join()")
  ),
  () => (
    (sandbox.reader = run("() => (count++, later)")),
    (sandbox.later = "seen"),
    [sandbox.reader(), sandbox.count]
  ),
  () => run("[typeof process, typeof setTimeout, typeof Buffer, typeof JSON].join()"),
  () => [
    run("[]") instanceof Array,
    Array.isArray(run("[]")),
    vm.isContext(sandbox),
    vm.isContext({}),
  ],
  () =>
    ((script) => [{ x: 1 }, { x: 2 }].map((context) => script.runInNewContext(context)))(
      new vm.Script("x * 2"),
    ),
  () => vm.compileFunction("return a + b + c", ["a", "b"], { contextExtensions: [{ c: 3 }] })(1, 2),
  () =>
    vm.runInThisContext("new Error().stack.split('\\n')[1]", {
      filename: "named.js",
      lineOffset: 2,
    }),
  () => run("missing"),
  () => new vm.Script("let let"),
  () => vm.runInContext("1", {}),
);
