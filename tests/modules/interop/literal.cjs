const one = 1;
module.exports = { one, two: one, three() {}, four: one };
