// worker_threads: only the answers of the main thread.
module.exports = {
  isInternalThread: false,
  isMainThread: true,
  parentPort: null,
  resourceLimits: {},
  SHARE_ENV: Symbol.for("nodejs.worker_threads.SHARE_ENV"),
  threadId: 0,
  threadName: "",
  workerData: null,
};
