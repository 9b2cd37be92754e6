// node_modules, exports, imports and links.
import { createRequire } from "node:module";
import dual from "dual";
import feature from "dual/features/a";
import special from "dual/features/special/b.js";
import fallback from "dual/fallback";
import legacy from "@scope/legacy";
import deep from "@scope/legacy/lib/deep.js";
import linked from "linked";
import own from "app/own";
import ownByPattern from "#own/own";
import dualByImports from "#dual";

const require = createRequire(import.meta.url);
const short = (text) => text.replaceAll(import.meta.dirname, "");
console.log(dual, require("dual"), require("#dual"), dualByImports, feature, special, fallback);
console.log(legacy.nested, deep, own, ownByPattern, require("@scope/legacy/lib/deep"));
console.log(short(linked.file), linked.sibling, linked === require("linked"));
console.log(legacy.load("fr"), legacy.version());
for (const load of [
  () => import("dual/index.mjs"),
  () => import("dual/features/private/c"),
  () => import("dual/outside"),
  () => import("dual/features/../x"),
  () => import("#absent"),
  () => require("dual/package.json"),
]) {
  try {
    await load();
  } catch (error) {
    console.log(error.name, error.code);
  }
}
