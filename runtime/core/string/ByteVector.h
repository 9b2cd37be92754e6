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

} // namespace kiln
