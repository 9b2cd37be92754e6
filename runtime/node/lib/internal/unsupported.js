// Stand-ins for what kiln lacks. They can be imported and extended, and throw when called.
exports.addPlaceholders = function (target, owner, names) {
  for (const name of names.split(" ")) {
    target[name] = {
      [name]: function () {
        throw require("internal/errors").unsupported(owner ? `${owner}.${name}` : name);
      },
    }[name];
  }
  return target;
};
