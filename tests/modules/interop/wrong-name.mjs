import { hidden } from "./assigned.cjs";
console.log(hidden);
