module.exports = `one, with ${require("../helper")}`;
