//===- StringBuilder.h - Builds a string piece by piece -------------------===//
#pragma once

#include "runtime/string/String.h"

namespace kiln {

/// Stays Latin-1 until a character needs more. Text past String::kMaxLength is dropped, and
/// makes `finish` throw.
class StringBuilder {
public:
  explicit StringBuilder(Runtime &rt) : rt(rt) {}

  void append(String *string);
  void append(String *string, uint32_t start, uint32_t end);
  void appendLatin1(std::string_view text);
  void appendUtf16(std::u16string_view text);
  void appendUtf8(std::string_view text);
  void appendCodeUnit(char16_t unit) {
    if (!isWide && unit <= 0xFF && narrow.size() < String::kMaxLength) [[likely]]
      narrow.push_back(static_cast<char>(unit));
    else
      appendUtf16({&unit, 1});
  }
  void appendCodePoint(char32_t codePoint);

  size_t length() const { return isWide ? wide.size() : narrow.size(); }
  bool hasOverflowed() const { return overflowed; }
  Result<String *> finish();

private:
  bool hasRoomFor(size_t count);

  Runtime &rt;
  std::string narrow;
  std::u16string wide;
  bool isWide = false;
  bool overflowed = false;
};

} // namespace kiln
