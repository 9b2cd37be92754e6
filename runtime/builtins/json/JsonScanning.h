//===- JsonScanning.h - Finding the end of a run of plain characters ------===//
//
// A character is special in a JSON string if it is a quotation mark, a backslash or a
// control character.
//
//===----------------------------------------------------------------------===//
#pragma once

#include <bit>
#include <cstdint>
#include <emmintrin.h>

namespace kiln {

constexpr bool isJsonSpecial(char32_t c) { return c < ' ' || c == '"' || c == '\\'; }

/// A bit for each special byte.
inline unsigned jsonSpecialsIn(__m128i bytes) {
  __m128i isControl = _mm_cmpeq_epi8(_mm_min_epu8(bytes, _mm_set1_epi8(' ' - 1)), bytes);
  __m128i isMark = _mm_or_si128(_mm_cmpeq_epi8(bytes, _mm_set1_epi8('"')),
                                _mm_cmpeq_epi8(bytes, _mm_set1_epi8('\\')));
  return _mm_movemask_epi8(_mm_or_si128(isControl, isMark));
}

/// The first special character, or `end`.
template <typename Char> const Char *findJsonSpecial(const Char *at, const Char *end) {
  if constexpr (sizeof(Char) == 1)
    for (; end - at >= 16; at += 16)
      if (unsigned found = jsonSpecialsIn(_mm_loadu_si128(reinterpret_cast<const __m128i *>(at))))
        return at + std::countr_zero(found);
  while (at != end && !isJsonSpecial(*at))
    ++at;
  return at;
}

} // namespace kiln
