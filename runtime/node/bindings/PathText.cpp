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
      std::memmove(out + size, &path[start], (end - start) * sizeof(Char));
      size += end - start;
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

/// path.join for POSIX, of an array of strings.
Result<String *> joinPaths(Runtime &rt, Value list) {
  std::span<const Value> parts = list.is<Array>() ? list.as<Array>()->values() : std::span<Value>();
  uint64_t length = 0;
  bool isTwoByte = false;
  for (Value part : parts) {
    String *text = argumentAs<String *>(rt, part);
    length += text->length + (text->length != 0);
    isTwoByte |= text->isTwoByte();
  }
  if (length == 0)
    return characterString('.');
  size_t size = 0;
  String *room = TRY(createString(rt, length, isTwoByte, [&]<typename Char>(Char *out) {
    Char *end = out;
    for (Value part : parts)
      if (part.isString() && part.asString()->length != 0) {
        end = copyChars(end, part.asString());
        *end++ = '/';
      }
    bool isAbsolute = out[0] == '/';
    bool isFolder = end[-2] == '/';
    // The result never overtakes what is still to be read.
    size = isAbsolute +
           writeSimplified<Char>({out + isAbsolute, end}, !isAbsolute, '/', out + isAbsolute);
    if (size == 0)
      out[size++] = '.';
    if (isFolder && out[size - 1] != '/')
      out[size++] = '/';
  }));
  return substring(rt, room, 0, size);
}

} // namespace

void definePathBinding(Runtime &rt, Object *object) {
  Exports exports{rt, object};
  exports.function<simplifyPath>("simplify");
  exports.function<joinPaths>("joinParts");
}

} // namespace kiln
