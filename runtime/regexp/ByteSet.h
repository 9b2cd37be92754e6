//===- ByteSet.h - Tests sixteen characters against a set at once ---------===//
//
// A byte's low four bits pick a row of a table, through a shuffle, and its high bits
// pick a bit of that row. A UTF-16 code unit above 255 is read as 255.
//
//===----------------------------------------------------------------------===//
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <smmintrin.h>

namespace kiln::regexp {

class ByteSet {
public:
  static constexpr int32_t kBlockSize = 16;
  static constexpr uint32_t kLast = 255;

  void add(uint32_t byte) { rows[rowOf(byte)] |= bitOf(byte); }
  bool has(uint32_t unit) const {
    uint32_t byte = std::min(unit, kLast);
    return (rows[rowOf(byte)] & bitOf(byte)) != 0;
  }

  /// Bit i tells whether `chars[i]` is in the set.
  template <typename Char> uint32_t testBlock(const Char *chars) const {
    __m128i bytes = loadBytes(chars);
    // A shuffle gives 0 for an index whose top bit is set, so each half answers for its own bytes.
    __m128i row = _mm_shuffle_epi8(load(rows.data()), bytes) |
                  _mm_shuffle_epi8(load(rows.data() + kBlockSize), bytes ^ _mm_set1_epi8(-128));
    __m128i bit = _mm_shuffle_epi8(_mm_set_epi64x(0, INT64_MIN | 0x0040201008040201),
                                   _mm_srli_epi16(bytes, 4) & _mm_set1_epi8(7));
    return _mm_movemask_epi8(_mm_cmpeq_epi8(row & bit, bit));
  }

private:
  static uint32_t rowOf(uint32_t byte) { return byte / 128 * kBlockSize + byte % kBlockSize; }
  static uint32_t bitOf(uint32_t byte) { return 1U << (byte / kBlockSize % 8); }
  static __m128i load(const void *address) {
    return _mm_loadu_si128(static_cast<const __m128i *>(address));
  }
  static __m128i loadBytes(const uint8_t *chars) { return load(chars); }
  static __m128i loadBytes(const char16_t *chars) {
    __m128i last = _mm_set1_epi16(kLast);
    return _mm_packus_epi16(_mm_min_epu16(load(chars), last), _mm_min_epu16(load(chars + 8), last));
  }

  std::array<uint8_t, 2 * kBlockSize> rows{};
};

} // namespace kiln::regexp
