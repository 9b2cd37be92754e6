// Hot code that uses other modules' constants, variables and functions.
import { LIMIT, HALF, seed, next } from "./numbers.mjs";
import * as numbers from "./numbers.mjs";
import compiled, { STEP } from "./compiled.cjs";

let total = 0;
for (let i = 0; i < 3000; i++) {
  const before = seed;
  next();
  total = (total + before + seed + numbers.seed + HALF + STEP + compiled.twice(compiled.STEP)) % LIMIT;
  if (i === 2000) compiled.change();
}
console.log(total, STEP, compiled.STEP);
