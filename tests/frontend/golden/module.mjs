// Imports are unit variables, and a store to an export is published.
import { step } from "./step.mjs";
export let total = 0;
export default function add() {
  total += step;
}
