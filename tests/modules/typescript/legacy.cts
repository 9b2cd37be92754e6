const word: string = "CommonJS with types";
module.exports = word;
