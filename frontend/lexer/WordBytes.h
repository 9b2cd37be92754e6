//===- WordBytes.h - The classes of bytes that the lexer tests most -------===//
#pragma once

#include "frontend/source/Unicode.h"

#include <array>
#include <bit>
#include <emmintrin.h>

namespace kiln::syntax {

inline constexpr auto kIsWordByte = [] {
  std::array<bool, 256> table{};
  for (char32_t c = 0; c < 0x80; ++c)
    table[c] = unicode::isAsciiLetter(c) || unicode::isDigit(c) || c == '_' || c == '$';
  return table;
}();

inline bool isWordByte(char c) { return kIsWordByte[static_cast<uint8_t>(c)]; }
inline bool isAscii(char c) { return static_cast<uint8_t>(c) < 0x80; }

/// The first byte from `next` on that is not part of an ASCII word. The one at `end` is not.
inline const char *skipWordBytes(const char *next, const char *end) {
  // Where a word ends is hard to predict, so a block is tested at once.
  using Block [[gnu::vector_size(16), gnu::aligned(1), gnu::may_alias]] = uint8_t;
  for (; static_cast<size_t>(end - next) >= sizeof(Block); next += sizeof(Block)) {
    Block bytes = *reinterpret_cast<const Block *>(next);
    auto inWord =
        ((bytes | 0x20) - 'a' < 26) | (bytes - '0' < 10) | (bytes == '_') | (bytes == '$');
    if (auto others = static_cast<uint16_t>(~_mm_movemask_epi8(std::bit_cast<__m128i>(inWord))))
      return next + std::countr_zero(others);
  }
  while (isWordByte(*next))
    ++next;
  return next;
}

} // namespace kiln::syntax
