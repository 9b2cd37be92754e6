// net: only the tests of addresses.
const hosts = () => require("internal/url/host");

exports.isIPv4 = (text) => hosts().isIPv4(text);
exports.isIPv6 = (text) => hosts().parseIPv6(`${text}`.replace(/%[\w.:-]+$/, "")) !== null;
exports.isIP = (text) => (exports.isIPv4(text) ? 4 : exports.isIPv6(text) ? 6 : 0);
