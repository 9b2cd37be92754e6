module.exports = "before";
