// dns: only the way to the stand-ins of dns/promises.
exports.promises = require("dns/promises");
