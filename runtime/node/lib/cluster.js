// cluster: only the answers of the primary process.
module.exports = Object.assign(new (require("events"))(), {
  isMaster: true,
  isPrimary: true,
  isWorker: false,
  settings: {},
  workers: {},
});
