import { hoisted } from "../modules.mjs";

console.log("counter sees", hoisted());
export let count = await Promise.resolve(41);
export function increment() {
  count++;
}
