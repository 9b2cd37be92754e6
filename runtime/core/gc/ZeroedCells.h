//===- ZeroedCells.h - Zeroed memory for cells that are mostly small ------===//
#pragma once

#include "runtime/core/gc/Heap.h"

#include <algorithm>
#include <cstring>

namespace kiln {

/// `bytes` is at least 16. Exits the process if there is no room.
[[gnu::always_inline]] inline void *allocateZeroed(Heap &heap, size_t bytes) {
  constexpr size_t kStep = 16;
  auto *cell = static_cast<char *>(bytes <= kMaxFineSize ? heap.allocate(bytes)
                                                         : heap.tryAllocateZeroed(bytes));
  if (!cell)
    exitOutOfMemory();
  for (size_t offset = 0; bytes <= kMaxFineSize && offset < bytes; offset += kStep) {
    std::memset(cell + std::min(offset, bytes - kStep), 0, kStep);
    asm(""); // Keeps this short loop from becoming a call of memset.
  }
  return cell;
}

} // namespace kiln
