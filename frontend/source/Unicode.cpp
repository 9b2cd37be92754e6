//===- Unicode.cpp - UTF-8, UTF-16 and character classes ------------------===//

#include "frontend/source/Unicode.h"

#include <unicode/uchar.h>
#include <unicode/utf16.h>
#include <unicode/utf8.h>

namespace kiln::unicode {

char32_t decode(std::string_view text, size_t &offset) {
  const auto *bytes = reinterpret_cast<const uint8_t *>(text.data());
  if (bytes[offset] == 0xED && offset + 2 < text.size() && U8_IS_TRAIL(bytes[offset + 1]) &&
      U8_IS_TRAIL(bytes[offset + 2])) {
    offset += 3;
    return 0xD000 | (bytes[offset - 2] & 0x3F) << 6 | (bytes[offset - 1] & 0x3F);
  }
  UChar32 c = 0;
  U8_NEXT_OR_FFFD(bytes, offset, text.size(), c); // NOLINT(bugprone-inc-dec-in-conditions)
  return c;
}

void appendUtf8(std::string &out, char32_t c) {
  char bytes[U8_MAX_LENGTH];
  size_t length = 0;
  U8_APPEND_UNSAFE(bytes, length, c);
  out.append(bytes, length);
}

void appendCesu8(std::string &out, char32_t c) {
  if (U_IS_BMP(c))
    return appendUtf8(out, c);
  appendUtf8(out, U16_LEAD(c));
  appendUtf8(out, U16_TRAIL(c));
}

std::u16string toUtf16(std::string_view text) {
  std::u16string out;
  out.reserve(text.size());
  for (size_t offset = 0; offset < text.size();) {
    char32_t c = decode(text, offset);
    if (U_IS_BMP(c))
      out += static_cast<char16_t>(c);
    else
      out += {U16_LEAD(c), U16_TRAIL(c)};
  }
  return out;
}

std::string toUtf8(std::u16string_view text) {
  std::string out;
  for (size_t offset = 0; offset < text.size();) {
    UChar32 c = 0;
    U16_NEXT_OR_FFFD(text, offset, text.size(), c);
    appendUtf8(out, c);
  }
  return out;
}

// The classes are derived from the general category as UAX #31 defines them, because
// u_hasBinaryProperty would link half a megabyte of ICU and a reference to its data file.
static bool hasCategory(char32_t c, uint32_t mask) {
  return (U_GET_GC_MASK(static_cast<UChar32>(c)) & mask) != 0;
}

bool isWhiteSpace(char32_t c) {
  return c == '\t' || c == '\v' || c == '\f' || c == 0xFEFF || hasCategory(c, U_GC_ZS_MASK);
}

bool isIdentifierStart(char32_t c) {
  constexpr std::u32string_view kOtherStarts = U"$_\u1885\u1886\u2118\u212E\u309B\u309C";
  constexpr char32_t kVerticalTilde = 0x2E2F;
  return (hasCategory(c, U_GC_L_MASK | U_GC_NL_MASK) && c != kVerticalTilde) ||
         kOtherStarts.find(c) != std::u32string_view::npos;
}

bool isIdentifierPart(char32_t c) {
  constexpr std::u32string_view kOtherParts = U"\u00B7\u0387\u19DA\u200C\u200D\u30FB\uFF65";
  return isIdentifierStart(c) ||
         hasCategory(c, U_GC_MN_MASK | U_GC_MC_MASK | U_GC_ND_MASK | U_GC_PC_MASK) ||
         (c >= 0x1369 && c <= 0x1371) || kOtherParts.find(c) != std::u32string_view::npos;
}

} // namespace kiln::unicode
