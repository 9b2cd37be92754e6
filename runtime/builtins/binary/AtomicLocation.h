//===- AtomicLocation.h - The element that an atomic operation names ------===//
#pragma once

#include "runtime/builtins/binary/Binary.h"

#include <cstring>

namespace kiln {

/// An element whose index has been checked once. Converting a value may still remove it.
struct AtomicLocation {
  Result<uint64_t> load(Runtime &rt) const;
  /// Only just after `load`.
  void store(uint64_t bits) const { std::memcpy(address(), &bits, array->elementSize()); }
  uint8_t *address() const { return array->data + index * array->elementSize(); }
  bool isShared() const { return array->buffer && array->buffer->isShared; }

  TypedArray *array;
  uint64_t index;
};

enum class AtomicUse : uint8_t { Access, Notify, Wait };

Result<AtomicLocation> locateAtomic(Runtime &rt, Value target, Value index,
                                    AtomicUse use = AtomicUse::Access);

} // namespace kiln
