// require: finding files, the cache, cycles, and the Module class.
const Module = require("module");
const short = (text) => text.replaceAll(__dirname, "");
const failure = (run) => {
  try {
    return run();
  } catch (error) {
    return `${error.name} ${error.code} ${short(error.message)}`;
  }
};

console.log(require("./plain"), require("./plain.js") === require("./folder/../plain"));
console.log(require("./folder"), require("./folder/"), require("./with-main"), require("./data"));
console.log(require("./é and space.js"), require("./cycle-a"));
console.log(require.main === module, module.id, module.loaded, module.parent, this === exports);
console.log(module.children.map((child) => short(child.id)), short(module.paths[0]));
console.log(short(require.resolve("./folder")), require.resolve("fs"), require.resolve("node:fs"));

const first = require("./counter");
delete require.cache[require.resolve("./counter")];
console.log(first.next(), first.next(), require("./counter").next(), first.next());

console.log(failure(() => require("./throws")), failure(() => require("./throws")));
console.log(failure(() => require(["./", "absent"].join(""))));
console.log(failure(() => require(["node:", "absent"].join(""))));
console.log(failure(() => require(7)).slice(0, 70));
try {
  require("./broken.json");
} catch (error) {
  console.log(error.name, short(error.message).split(":")[0]);
}
try {
  require("./invalid.js");
} catch (error) {
  console.log(error.name, error.message);
}
for (const name of ["one", "two"]) console.log(require(`./plugins/${name}`));

const made = new Module("made", module);
made.filename = __filename;
made._compile("module.exports = [require('./plain'), __filename];", "/made.js");
console.log(made.exports, made instanceof Module, module.constructor === Module);

const resolve = Module._resolveFilename;
Module._resolveFilename = function (request, ...rest) {
  return resolve.call(this, request === "alias" ? "./plain" : request, ...rest);
};
console.log(failure(() => module.require(["ali", "as"].join(""))));
const load = require.extensions[".js"];
require.extensions[".js"] = (target, file) => {
  const compile = target._compile;
  target._compile = (text, name) => compile.call(target, text.replace("before", "after"), name);
  load(target, file);
};
console.log(require("./hooked"), Module.isBuiltin("fs"), Module.isBuiltin("lodash"));
