//===- Unicode.h - UTF-8, UTF-16 and character classes --------------------===//
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace kiln::unicode {

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
inline constexpr char32_t kReplacement = 0xFFFD;
inline constexpr char32_t kMaxCodePoint = 0x10FFFF;

/// Decodes the character at `offset` and steps past it. Malformed bytes give U+FFFD. Encoded
/// surrogates are accepted, since a string given to eval may hold lone ones.
char32_t decode(std::string_view text, size_t &offset);
void appendUtf8(std::string &out, char32_t c);
/// Encodes each UTF-16 code unit by itself, so that joining two texts never changes their bytes.
void appendCesu8(std::string &out, char32_t c);
/// Accepts UTF-8 and CESU-8.
std::u16string toUtf16(std::string_view text);
/// A lone surrogate becomes U+FFFD.
std::string toUtf8(std::u16string_view text);

constexpr bool isLineTerminator(char32_t c) {
  return c == '\n' || c == '\r' || c == 0x2028 || c == 0x2029;
}
constexpr bool isSurrogate(char32_t c) { return c >= 0xD800 && c <= 0xDFFF; }
constexpr bool isDigit(char32_t c) { return c >= '0' && c <= '9'; }
constexpr bool isAsciiLetter(char32_t c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }
inline constexpr uint8_t kNotADigit = 36;
/// In any radix up to 36.
constexpr uint8_t digitValue(char32_t c) {
  if (isDigit(c))
    return c - '0';
  return isAsciiLetter(c) ? (c | 0x20) - 'a' + 10 : kNotADigit;
}
/// For the letter of `0x`, `0o` or `0b`; 10 for any other character.
constexpr uint32_t radixOfPrefix(char32_t c) {
  switch (c | 0x20) {
  case 'x':
    return 16;
  case 'o':
    return 8;
  case 'b':
    return 2;
  default:
    return 10;
  }
}
bool isWhiteSpace(char32_t c);
bool isIdentifierStart(char32_t c);
bool isIdentifierPart(char32_t c);

} // namespace kiln::unicode
