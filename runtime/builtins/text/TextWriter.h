//===- TextWriter.h - Builds a long string from many short pieces ---------===//
//
// Text collects in a block on the stack, and each full block becomes a leaf of a rope.
// Unlike a growing buffer, that copies nothing twice and touches no fresh pages.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "runtime/core/string/String.h"
#include "runtime/core/value/NumberText.h"

#include <cstring>

namespace kiln {

/// For locals only.
class TextWriter {
public:
  /// With its header, a full block fills one of the heap's size classes.
  static constexpr size_t kBlockSize = 4096 - sizeof(String);

  explicit TextWriter(Runtime &rt) : rt(rt) {}

  /// Room for `count` characters, at most kBlockSize. Pass the end of what is written to `commit`.
  char *reserve(size_t count) {
    if (static_cast<size_t>(std::end(block) - cursor) < count) [[unlikely]]
      flush();
    return cursor;
  }
  void commit(char *end) { cursor = end; }

  void put(char c) {
    char *at = reserve(1);
    cursor = at + 1;
    *at = c;
  }
  /// `latin1` is at most kBlockSize long.
  void put(std::string_view latin1) {
    char *at = reserve(latin1.size());
    cursor = at + latin1.size();
    std::memcpy(at, latin1.data(), latin1.size());
  }
  void put(String *string) {
    if (string->length == 1 && string->isFlat() && !string->isTwoByte())
      put(string->latin1()[0]);
    else
      put(string, 0, string->length);
  }
  void put(String *string, uint32_t start, uint32_t end);
  void putInteger(int32_t value) { commit(writeInteger(reserve(kNumberTextRoom), value)); }
  void putNumber(double value) { commit(writeNumber(reserve(kNumberTextRoom), value)); }

  /// Then further text is dropped, and `finish` throws.
  bool hasOverflowed() const { return overflowed; }
  Result<String *> finish();

private:
  void flush();
  void addLeaf(String *leaf);

  Runtime &rt;
  /// What came before the block.
  String *written = String::empty();
  bool overflowed = false;
  char *cursor = block;
  char block[kBlockSize];
};

} // namespace kiln
