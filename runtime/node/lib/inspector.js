// inspector: only the answer that none is listening.
exports.url = () => undefined;
