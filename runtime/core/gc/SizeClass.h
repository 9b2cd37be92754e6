//===- SizeClass.h - The cell sizes of small allocations ------------------===//
#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>

namespace kiln {

inline constexpr size_t kBlockSize = 16384;

/// Steps of 8 up to 128; then four to a doubling; then sizes that divide a block well.
inline constexpr uint16_t kCellSizes[] = {
    8,   16,   24,   32,   40,   48,   56,   64,   72,   80,   88,   96,  104,
    112, 120,  128,  160,  192,  224,  256,  320,  384,  448,  512,  640, 768,
    896, 1024, 1256, 1488, 1816, 2048, 2336, 2728, 3272, 4096, 5456, 8192};
inline constexpr size_t kSizeClassCount = std::size(kCellSizes);
inline constexpr size_t kMaxFineSize = 128;
inline constexpr size_t kMaxSmallSize = kCellSizes[kSizeClassCount - 1];

/// `bytes` is from 1 to kMaxSmallSize.
constexpr uint32_t sizeClassOf(size_t bytes) {
  if (bytes <= kMaxFineSize)
    return (bytes - 1) / 8;
  uint32_t sizeClass = bytes > 1024 ? 28 : kMaxFineSize / 8;
  while (kCellSizes[sizeClass] < bytes)
    ++sizeClass;
  return sizeClass;
}

constexpr size_t usableBytes(size_t cellSize) { return kBlockSize / cellSize * cellSize; }

/// The room that a request for `bytes` gets.
constexpr size_t allocationSizeOf(size_t bytes) {
  return bytes <= kMaxSmallSize ? kCellSizes[sizeClassOf(bytes)]
                                : (bytes + kBlockSize - 1) / kBlockSize * kBlockSize;
}

} // namespace kiln
