//===- Subject.h - Reads the characters of a string that is being matched -===//
#pragma once

#include "runtime/regexp/Canonicalize.h"

#include <cstdint>
#include <unicode/utf16.h>

namespace kiln::regexp {

inline constexpr int32_t kNoMatch = -1;

/// Machine code passes it as one word.
struct BackreferenceKind {
  bool isWide;
  bool isBackward;
  bool readsCodePoints;
  bool ignoresCase;
};

template <typename Char> struct Subject {
  static constexpr bool kIsWide = sizeof(Char) > 1;

  bool splitsPair(int32_t position) const {
    return kIsWide && position > 0 && position < length && U16_IS_TRAIL(chars[position]) &&
           U16_IS_LEAD(chars[position - 1]);
  }
  /// Reads a character, and moves `position` over it.
  char32_t read(int32_t &position, bool readsCodePoints) const {
    char32_t c = chars[position++];
    return readsCodePoints && splitsPair(position) ? U16_GET_SUPPLEMENTARY(c, chars[position++])
                                                   : c;
  }
  char32_t readBackward(int32_t &position, bool readsCodePoints) const {
    char32_t c = chars[--position];
    return readsCodePoints && splitsPair(position) ? U16_GET_SUPPLEMENTARY(chars[--position], c)
                                                   : c;
  }

  /// Moves `position` over the same text as lies between `from` and `to`, or gives kNoMatch.
  int32_t matchBackreference(int32_t position, int32_t from, int32_t to,
                             BackreferenceKind kind) const {
    int32_t start = kind.isBackward ? position - (to - from) : position;
    if (start < 0 || to - from > length - start)
      return kNoMatch;
    bool isUnicode = kind.readsCodePoints;
    int32_t end = start + (to - from);
    if (isUnicode && (splitsPair(start) || splitsPair(end)))
      return kNoMatch;
    for (int32_t at = start; at < end;) {
      char32_t expected = read(from, isUnicode);
      char32_t found = read(at, isUnicode);
      if (expected != found && (!kind.ignoresCase || canonicalize(expected, isUnicode) !=
                                                         canonicalize(found, isUnicode)))
        return kNoMatch;
    }
    return kind.isBackward ? start : end;
  }

  const Char *chars;
  int32_t length;
};

} // namespace kiln::regexp
