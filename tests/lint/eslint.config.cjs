// The test fixtures break these rules on purpose, so they are left out.
const fs = require("node:fs");
const { configs } = require("@eslint/js");

const readOnly = (names) => Object.fromEntries(names.map((name) => [name, "readonly"]));
const intrinsics = fs.readFileSync(`${__dirname}/../../frontend/bytecode/Intrinsics.def`, "utf8");
const spellings = [...intrinsics.matchAll(/^KILN_INTRINSIC\(\w+,\s*"(\w+)"/gm)];

module.exports = [
  { ignores: ["build/", "tests/bench/cliffs/", "tests/check/cases/", "tests/js/", "tests/node/", "tests/modules/", "**/golden/"] },
  configs.recommended,
  {
    files: ["**/*.js", "**/*.cjs"],
    languageOptions: {
      sourceType: "commonjs",
      globals: readOnly(["console", "process", "performance", "__dirname"]),
    },
    rules: { "no-unused-vars": ["error", { args: "none" }] },
  },
  { files: ["**/*.mjs"], languageOptions: { globals: readOnly(["console", "process", "URL"]) } },
  {
    files: ["runtime/builtins/**/*.js"],
    languageOptions: {
      sourceType: "script",
      globals: readOnly(["$call", ...spellings.map((match) => `$${match[1]}`)]),
    },
    // The runtime finds the top-level functions by their annotations.
    rules: { "no-unused-vars": ["error", { vars: "local" }] },
  },
  {
    files: ["runtime/node/lib/**/*.js", "tests/bench/builtins/*.js"],
    languageOptions: {
      globals: readOnly(
        `AbortController Buffer DOMException TextDecoder TextEncoder URL clearInterval clearTimeout
         queueMicrotask setImmediate setInterval setTimeout structuredClone`.split(/\s+/),
      ),
    },
  },
];
