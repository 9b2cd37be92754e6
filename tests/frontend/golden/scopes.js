// Only captured variables leave registers; those of code that runs once are the unit's.
(function () {
  let calls = 0;
  exports.adders = function (step, unused) {
    const adders = [];
    for (let i = 0; i < 3; i++) adders.push((x) => x + i * step + calls++);
    return adders;
  };
})();
