//===- StringBuilder.h - Builds a string piece by piece -------------------===//
#pragma once

#include "runtime/core/string/String.h"

#include <cstdlib>
#include <cstring>

namespace kiln {

/// Whether `count` bytes from the readable `address` on lie in its page, and so can be read.
/// A sanitizer would object all the same.
inline bool staysInPage(const void *address, size_t count) {
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
  return false;
#else
  constexpr uintptr_t kPageSize = 4096;
  return reinterpret_cast<uintptr_t>(address) % kPageSize <= kPageSize - count;
#endif
}

/// Stays Latin-1 until a character needs more. Text past String::kMaxLength is dropped, and
/// makes `finish` throw.
class StringBuilder {
public:
  explicit StringBuilder(Runtime &rt) : rt(rt) {}
  StringBuilder(const StringBuilder &) = delete;
  StringBuilder &operator=(const StringBuilder &) = delete;
  ~StringBuilder() {
    if (buffer != firstBuffer)
      std::free(buffer);
  }

  void append(String *string) { append(string, 0, string->length); }
  void append(String *string, uint32_t start, uint32_t end) {
    // Copying a fixed amount spares short pieces a call, and a branch on their length. An empty
    // piece may start just past the last readable page.
    uintptr_t chars = reinterpret_cast<uintptr_t>(string->chars) + start;
    if (end - start > kShortPiece || size + kShortPiece > narrowCapacity || string->isTwoByte() ||
        !string->isFlat() || !staysInPage(reinterpret_cast<void *>(chars - 1), kShortPiece + 1))
      return appendAny(string, start, end);
    std::memcpy(buffer + size, reinterpret_cast<void *>(chars), kShortPiece);
    size += end - start;
  }
  void appendLatin1(std::string_view text);
  void appendUtf16(std::u16string_view text);
  void appendUtf8(std::string_view text);
  void appendCodeUnit(char16_t unit) {
    if (unit <= 0xFF && size < narrowCapacity) [[likely]]
      buffer[size++] = static_cast<char>(unit);
    else
      appendUtf16({&unit, 1});
  }
  void appendCodePoint(char32_t codePoint);

  size_t length() const { return size; }
  bool hasOverflowed() const { return overflowed; }
  Result<String *> finish();

private:
  static constexpr size_t kShortPiece = 32;

  void appendAny(String *string, uint32_t start, uint32_t end);
  /// Makes room for `count` more characters. False if the text would be too long.
  bool reserve(size_t count);
  void widen();
  char16_t *wideBuffer() const { return reinterpret_cast<char16_t *>(buffer); }

  Runtime &rt;
  char *buffer = firstBuffer;
  /// In characters.
  size_t size = 0;
  size_t bufferBytes = sizeof(firstBuffer);
  /// What the inline paths may fill: 0 once the text is wide.
  size_t narrowCapacity = sizeof(firstBuffer);
  bool isWide = false;
  bool overflowed = false;
  alignas(char16_t) char firstBuffer[512];
};

} // namespace kiln
