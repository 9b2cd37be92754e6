//===- JsonScanning.h - Finding the end of a run of plain characters ------===//
#pragma once

#include <bit>
#include <cstdint>
#include <emmintrin.h>

namespace kiln {

/// The first quotation mark, backslash or control character, or `end`.
template <typename Char> const Char *findJsonSpecial(const Char *at, const Char *end) {
  if constexpr (sizeof(Char) == 1) {
    for (; end - at >= 16; at += 16) {
      __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i *>(at));
      __m128i isControl = _mm_cmpeq_epi8(_mm_min_epu8(bytes, _mm_set1_epi8(' ' - 1)), bytes);
      __m128i isMark = _mm_or_si128(_mm_cmpeq_epi8(bytes, _mm_set1_epi8('"')),
                                    _mm_cmpeq_epi8(bytes, _mm_set1_epi8('\\')));
      if (unsigned found = _mm_movemask_epi8(_mm_or_si128(isControl, isMark)))
        return at + std::countr_zero(found);
    }
  }
  while (at != end && *at >= ' ' && *at != '"' && *at != '\\')
    ++at;
  return at;
}

} // namespace kiln
