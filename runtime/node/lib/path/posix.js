// path/posix: on Linux, path itself.
module.exports = require("path");
