export let count = 0;
export const step = () => count++;
export const url = import.meta.url;
export const isMain = import.meta.main;
export function self() {
  return this;
}
