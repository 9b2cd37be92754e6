//===- CodeMemory.cpp - Executable memory for generated code --------------===//

#include "jit/compiler/CodeMemory.h"

namespace kiln {
namespace {

asmjit::JitAllocator &codeAllocator() {
  // Two mappings of the same memory: no page is both writable and executable.
  static const asmjit::JitAllocator::CreateParams kParameters{
      .options = asmjit::JitAllocatorOptions::kUseDualMapping};
  static auto *const allocator = new asmjit::JitAllocator(&kParameters);
  return *allocator;
}

} // namespace

std::span<const uint8_t> placeCode(asmjit::CodeHolder &holder) {
  void *executable = nullptr;
  void *writable = nullptr;
  holder.flatten();
  holder.resolveUnresolvedLinks();
  size_t size = holder.codeSize();
  if (codeAllocator().alloc(&executable, &writable, size) != asmjit::kErrorOk)
    return {};
  holder.relocateToBase(reinterpret_cast<uint64_t>(executable));
  holder.copyFlattenedData(writable, size);
  return {static_cast<const uint8_t *>(executable), size};
}

void freeCode(const void *start) { codeAllocator().release(const_cast<void *>(start)); }

} // namespace kiln
