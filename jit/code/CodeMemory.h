//===- CodeMemory.h - Memory for generated code and its tables ------------===//
//
// Both lie in the lowest 2 GB, as the runtime does, so that an instruction can hold any of
// their addresses. Any thread may call these.
//
//===----------------------------------------------------------------------===//
#pragma once

#include <cstdint>
#include <span>

#include <asmjit/core.h>

namespace kiln {

/// Finishes the holder's code and copies it to executable memory. Empty if the system gives none.
std::span<const uint8_t> placeCode(asmjit::CodeHolder &holder);
void freeCode(const void *start);
/// A quick test that most other addresses fail. Linux keeps MAP_32BIT to the second gigabyte.
inline bool isInCodeMemory(const void *address) {
  return reinterpret_cast<uintptr_t>(address) >> 30 == 1;
}

/// Zeroed. Null if there is no room.
void *allocateTables(size_t bytes);
void freeTables(const void *start);

} // namespace kiln
