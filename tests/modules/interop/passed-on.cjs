var _literal = require("./literal.cjs");
Object.keys(_literal).forEach(function (key) {
  if (key === "default" || key === "__esModule") return;
  exports[key] = _literal[key];
});
const __exportStar = (from, to) => Object.assign(to, from);
__exportStar(require("./assigned.cjs"), exports);
