import { createRequire } from "node:module";
createRequire(import.meta.url)("./requires-itself.mjs");
