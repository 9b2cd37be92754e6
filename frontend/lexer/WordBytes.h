//===- WordBytes.h - The classes of bytes that the lexer tests most -------===//
#pragma once

#include "frontend/source/Unicode.h"

#include <array>

namespace kiln::syntax {

inline constexpr auto kIsWordByte = [] {
  std::array<bool, 256> table{};
  for (char32_t c = 0; c < 0x80; ++c)
    table[c] = unicode::isAsciiLetter(c) || unicode::isDigit(c) || c == '_' || c == '$';
  return table;
}();

inline bool isWordByte(char c) { return kIsWordByte[static_cast<uint8_t>(c)]; }
inline bool isAscii(char c) { return static_cast<uint8_t>(c) < 0x80; }

} // namespace kiln::syntax
