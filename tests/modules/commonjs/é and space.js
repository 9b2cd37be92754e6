module.exports = "accents";
