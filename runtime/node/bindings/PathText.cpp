//===- PathText.cpp - Taking the dots out of a path -----------------------===//

#include "runtime/builtins/text/Text.h"
#include "runtime/node/bindings/Binding.h"

namespace kiln {
namespace {

/// Drops empty parts and dots. A ".." with nothing before it stays only if `mayClimb`. The result
/// is no longer than `path`, and has no separator at either end.
template <typename Char>
size_t writeSimplified(std::span<const Char> path, bool mayClimb, Char separator, Char *out) {
  size_t size = 0;
  size_t endOfClimb = 0;
  for (size_t start = 0, end = 0; start < path.size(); start = ++end) {
    while (end < path.size() && path[end] != '/' && path[end] != separator)
      ++end;
    bool isDots = end - start <= 2 &&
                  std::all_of(&path[start], path.data() + end, [](Char c) { return c == '.'; });
    if (isDots && end - start == 2 && size > endOfClimb) {
      do
        --size;
      while (size > endOfClimb && out[size] != separator);
    } else if (!isDots || (end - start == 2 && mayClimb)) {
      if (size != 0)
        out[size++] = separator;
      size = std::copy(&path[start], path.data() + end, out + size) - out;
      endOfClimb = isDots ? size : endOfClimb;
    }
  }
  return size;
}

Result<String *> simplifyPath(Runtime &rt, String *path, bool mayClimb, bool isWindows) {
  size_t size = 0;
  String *room =
      TRY(createString(rt, path->length, path->isTwoByte(), [&]<typename Char>(Char *out) {
        size = writeSimplified<Char>({static_cast<const Char *>(path->chars), path->length},
                                     mayClimb, isWindows ? '\\' : '/', out);
      }));
  return substring(rt, room, 0, size);
}

} // namespace

void definePathBinding(Runtime &rt, Object *object) {
  Exports{rt, object}.function<simplifyPath>("simplify");
}

} // namespace kiln
