// http2: only the names of the pseudo-headers, which packages read as they load.
exports.constants = {};
for (const name of ["authority", "method", "path", "protocol", "scheme", "status"]) {
  exports.constants[`HTTP2_HEADER_${name.toUpperCase()}`] = `:${name}`;
}
