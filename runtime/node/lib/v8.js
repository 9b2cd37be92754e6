// v8: only the size of the heap, and the answers of a process that is not making a snapshot.
exports.getHeapStatistics = function () {
  const { heapTotal, heapUsed, external } = process.memoryUsage();
  const limit = require("binding/values").heapLimit();
  return {
    total_heap_size: heapTotal,
    total_physical_size: heapTotal,
    total_available_size: limit - heapUsed,
    used_heap_size: heapUsed,
    heap_size_limit: limit,
    external_memory: external,
  };
};
// As V8 does with a flag that it does not know, but quietly.
exports.setFlagsFromString = () => {};
exports.startupSnapshot = { isBuildingSnapshot: () => false };
