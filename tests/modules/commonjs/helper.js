module.exports = "a helper";
