// assert/strict: assert, with the strict comparisons under the plain names.
module.exports = require("assert").strict;
