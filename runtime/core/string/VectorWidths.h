//===- VectorWidths.h - Vectors as wide as the processor has --------------===//
//
// A loop over long data is written once, on VectorOperations.def, and compiled for 16,
// 32 and 64 bytes by EachVectorWidth.def. The functions here choose among those.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "runtime/core/string/ByteVector.h"

#include <cstddef>
#include <immintrin.h>
#include <utility>

namespace kiln {

using NibbleTable = std::array<uint8_t, 16>;

/// For each set of eight bits, the positions of those that are set, a byte each.
extern const std::array<uint64_t, 256> kPositionsOfBits;

/// In bytes.
int widestVector();

} // namespace kiln

#define KILN_VECTOR_SOURCE "runtime/core/string/VectorOperations.def"
#include "runtime/core/string/EachVectorWidth.def"

namespace kiln {

/// Calls `work` with the Width that suits `size` bytes.
template <typename Work> [[gnu::always_inline]] inline auto withVectors(size_t size, Work work) {
  constexpr size_t kLeastForWide = 96;
  int width = size < kLeastForWide ? 16 : widestVector();
  return width == 64   ? work(avx512::Width{})
         : width == 32 ? work(avx2::Width{})
                       : work(sse::Width{});
}

/// If that is a wide one, calls it again with the narrowest, for what is left.
template <typename Work>
[[gnu::always_inline]] inline void withWideThenNarrowVectors(size_t size, Work work) {
  withVectors(size, [&]<typename Width>(Width width) {
    if constexpr (!std::is_same_v<Width, sse::Width>)
      work(width);
  });
  work(sse::Width{});
}

} // namespace kiln
