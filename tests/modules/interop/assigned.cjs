exports.a = 1;
module.exports["b"] = 2;
Object.defineProperty(exports, "defined", { value: 3 });
const source = { got: 4 };
Object.defineProperty(exports, "got", { enumerable: true, get() { return source.got; } });
exports[["hid", "den"].join("")] = 5;
