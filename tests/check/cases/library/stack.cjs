// Nothing calls these exports.
function Stack() {
  this.items = [1, 2];
}
Stack.prototype.seal = function () {
  this.items.push("end"); // expect: element-kind-change
};

function strip(options) {
  delete options.secret; // expect: delete-property
}

module.exports = { Stack, strip };
