// Folding, propagation of literals, and dead code.
function size() {
  if (DEBUG) log("never");
  return SIDE * SIDE + (1 << 4);
}
const DEBUG = false;
const SIDE = 2 ** 3;
let label = "a" + "b";
use(size, () => label);
