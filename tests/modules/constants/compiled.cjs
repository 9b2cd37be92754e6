Object.defineProperty(exports, "__esModule", { value: true });
exports.twice = exports.STEP = void 0;
exports.STEP = 3;
exports.twice = (value) => 2 * value;
exports.change = () => {
  (0, eval)("(target) => { target.STEP = 0.5; target.twice = (value) => 4 * value; }")(exports);
};
