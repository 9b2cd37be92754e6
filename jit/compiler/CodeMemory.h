//===- CodeMemory.h - Executable memory for generated code ----------------===//
#pragma once

#include <asmjit/core.h>

#include <span>

namespace kiln {

/// Finishes the holder's code and copies it to executable memory. Empty if the system gives none.
/// Any thread may call these.
std::span<const uint8_t> placeCode(asmjit::CodeHolder &holder);
void freeCode(const void *start);

} // namespace kiln
