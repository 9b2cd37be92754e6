//===- ByteVector.h - Sixteen bytes in one register -----------------------===//
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <smmintrin.h>

namespace kiln {

// Operators work on each lane, and a comparison gives lanes of all ones or all zeros.
using ByteVector [[gnu::vector_size(16)]] = uint8_t;
using UnitVector [[gnu::vector_size(16)]] = uint16_t;
using WordVector [[gnu::vector_size(16)]] = uint32_t;

template <typename Vector = ByteVector> Vector loadVector(const void *address) {
  Vector vector;
  std::memcpy(&vector, address, sizeof vector);
  return vector;
}
template <typename Vector> void storeVector(void *address, Vector vector) {
  std::memcpy(address, &vector, sizeof vector);
}

/// The top bit of each byte.
template <typename Vector> uint32_t topBitsOf(Vector vector) {
  return _mm_movemask_epi8(std::bit_cast<__m128i>(vector));
}

/// The bytes of `table` that the low four bits of `positions` name; 0 where the top bit is set.
template <typename Vector> ByteVector pickBytes(Vector table, ByteVector positions) {
  return std::bit_cast<ByteVector>(
      _mm_shuffle_epi8(std::bit_cast<__m128i>(table), std::bit_cast<__m128i>(positions)));
}

// These take a byte from each in turn, from their first or their second halves.
inline ByteVector zipLow(ByteVector a, ByteVector b) {
  return __builtin_shufflevector(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
}
inline ByteVector zipHigh(ByteVector a, ByteVector b) {
  return __builtin_shufflevector(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15,
                                 31);
}

} // namespace kiln
