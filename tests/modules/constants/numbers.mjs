export const LIMIT = 1000003;
export const HALF = 10 / 2;
export let seed = 1;
export function next() {
  seed = (seed * 31 + 7) % LIMIT;
}
