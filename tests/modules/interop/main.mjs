// ES modules and CommonJS files that load each other.
import { createRequire } from "node:module";
import assigned, { a, b, defined, got } from "./assigned.cjs";
import * as literal from "./literal.cjs";
import * as passed from "./passed-on.cjs";
import * as live from "./live.mjs";
import { count, step } from "./live.mjs";
import data from "./data.json" with { type: "json" };
import detected from "./detected.js";
import { typed } from "./typed/file.js";

const require = createRequire(import.meta.url);
const short = (text) => text.replaceAll(import.meta.dirname, "");
const describe = (error) => `${error.name} ${error.code}`;

console.log(assigned.a, a, b, defined, got, Object.keys(literal), Object.keys(passed), passed.a);
step();
console.log(count, live.count, live.absent, live.self() === live, detected, typed);
console.log(data === require("./data.json"), require("./assigned.cjs") === assigned);

const required = require("./with-default.mjs");
console.log(Object.keys(required), required.default, required === require("./with-default.mjs"));
console.log(require("./live.mjs") === live, require("./chosen.mjs"), require("./detected.js").default);
for (const load of [() => require("./waits.mjs"), () => require("./requires-itself.mjs")]) {
  try {
    console.log(load());
  } catch (error) {
    console.log(describe(error));
  }
}
console.log((await import("./waits.mjs")).value, (await import("./assigned.cjs")).default === assigned);
const copy = await import("./live.mjs?copy");
console.log(copy.count, short(copy.url), (await import("data:text/javascript,export default 1%2B1")).default);
console.log(import.meta.main, live.isMain, short(import.meta.filename), short(import.meta.resolve("./absent.js")));
console.log((await new Function("name", "return import(name)")("./with-default.mjs")).default);

for (const load of [
  () => import("./live"),
  () => import("./typed"),
  () => import("./data.json"),
  () => import("./live.mjs", { with: { type: "json" } }),
  () => import("./notes.txt"),
  () => import("absent-package"),
  () => import("./wrong-name.mjs"),
]) {
  try {
    await load();
  } catch (error) {
    console.log(describe(error));
  }
}
