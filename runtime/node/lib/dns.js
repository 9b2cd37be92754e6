// dns: only its flags, and the way to the stand-ins of dns/promises.
module.exports = { ADDRCONFIG: 32, ALL: 16, V4MAPPED: 8, promises: require("dns/promises") };
