//===- Text.h - What the string builtins share ----------------------------===//
#pragma once

#include "frontend/source/Unicode.h"
#include "runtime/builtins/Builtin.h"
#include "runtime/core/string/StringBuilder.h"

#include <cstring>

namespace kiln {

using unicode::digitValue;
using unicode::isSurrogate;
using unicode::kNotADigit;

Result<String *> thisStringSlow(Runtime &rt, Value self, const char *method);
/// The receiver of String.prototype[method], converted and flat.
inline Result<String *> thisString(Runtime &rt, Value self, const char *method) {
  return self.isString() ? self.asString()->flatten(rt) : thisStringSlow(rt, self, method);
}

/// Calls `visit` with the characters of two flat strings.
template <typename Visit> auto withBoth(const String *a, const String *b, Visit &&visit) {
  return a->withChars(
      [&](auto first) { return b->withChars([&](auto second) { return visit(first, second); }); });
}

/// The first match at or after `from`, or -1. Both strings are flat.
int32_t findString(const String *text, const String *pattern, size_t from);

/// The position of the first lone surrogate at or after `from`, or the length. `string` is flat.
size_t findLoneSurrogate(const String *string, size_t from);

/// A copy of the code units of a flat string.
inline std::u16string toUtf16(const String *string) {
  return string->withChars([](auto chars) { return std::u16string(chars.begin(), chars.end()); });
}

/// Copies the flat `string`, which is Latin-1 if `Char` is, and returns the end of the copy.
template <typename Char> Char *copyChars(Char *out, const String *string) {
  if (sizeof(Char) == 1 || !string->isTwoByte())
    return std::copy_n(string->latin1Chars(), string->length, out);
  return std::copy_n(string->utf16Chars(), string->length, out);
}

/// Appends to what is being written up to `end`, and may overwrite more of that. Copying a fixed
/// amount spares short pieces a call, and a branch on their length.
inline uint8_t *copyPiece(uint8_t *out, const uint8_t *end, const uint8_t *piece, size_t length) {
  constexpr ptrdiff_t kShortPiece = 16;
  if (length - 1 < kShortPiece && end - out >= kShortPiece && staysInPage(piece, kShortPiece))
    std::memcpy(out, piece, kShortPiece);
  else
    std::copy_n(piece, length, out);
  return out + length;
}

/// A string of `length` units that `write` fills, through a pointer to either kind of character.
/// It must not allocate.
template <typename Write>
Result<String *> createString(Runtime &rt, uint64_t length, bool isTwoByte, Write &&write) {
  if (length > String::kMaxLength)
    return throwInvalidStringLength(rt);
  if (length == 0)
    return String::empty();
  auto createWith = [&](auto *chars) {
    String *string = String::allocate(rt, length, chars);
    write(chars);
    return string;
  };
  return isTwoByte ? createWith(static_cast<char16_t *>(nullptr))
                   : createWith(static_cast<Latin1Char *>(nullptr));
}

/// The number that `count` hexadecimal digits at `start` of a flat string spell, or -1.
inline int32_t hexValueAt(const String *string, size_t start, size_t count) {
  if (start + count > string->length)
    return -1;
  int32_t value = 0;
  for (size_t i = start; i < start + count; ++i) {
    int digit = digitValue(string->at(i));
    if (digit >= 16)
      return -1;
    value = value * 16 + digit;
  }
  return value;
}

} // namespace kiln
