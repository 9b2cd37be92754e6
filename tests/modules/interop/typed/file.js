export const typed = typeof module;
