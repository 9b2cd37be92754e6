const require = "detected by its syntax";
export default require;
