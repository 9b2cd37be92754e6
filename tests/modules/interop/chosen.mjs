const value = "chosen";
export { value as "module.exports" };
