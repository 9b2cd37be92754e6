// Live bindings, a cycle, top-level await, JSON and import().
import { count, increment } from "./modules/counter.mjs";
import * as everything from "./modules/reexports.mjs";
import settings from "./modules/settings.json" with { type: "json" };

export function hoisted() {
  return "hoisted";
}

increment();
console.log(count, everything.renamed, everything.counter.count, Object.keys(everything), settings);
console.log(import.meta.url.endsWith("/modules.mjs"));
await import("./modules/absent.mjs").catch((error) => console.log(error.code));
await import("./modules/bad-import.mjs").catch((error) => console.log(error.name, error.message));
// Awaiting this would never end: the cycle waits for this module.
import("./modules/counter.mjs").then((again) => console.log(again === everything.counter));
