// The loop form, a jump table, and jumps through finalizers and iterators.
exports.loops = function (list, n) {
  for (let i = 0; i < n; i++) {
    switch (list[i]) {
      case 1:
      case 2:
        continue;
      case 4:
        return i;
      case 100:
        n--;
    }
  }
};
exports.unwinding = function (pairs) {
  for (const [key, value] of pairs) {
    try {
      if (key?.stop != null) break;
    } finally {
      value.close();
    }
  }
};
