// Resumptions enter a loop through its header.
exports.count = function* (n) {
  while (n > 0) yield n--;
};
exports.fetch = async (url) => (await load(url)).body;
