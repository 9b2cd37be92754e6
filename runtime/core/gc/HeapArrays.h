//===- HeapArrays.h - Fixed-size arrays on the heap, for internal use -----===//
#pragma once

#include "runtime/core/value/Value.h"

#include <span>

namespace kiln {

/// Traced values. Large ones have cards, so a store does not make a collection read it all.
struct ValueArray : Cell {
  KILN_CELL_KIND(ValueArray)
  /// Filled with Empty.
  static ValueArray *create(Runtime &rt, size_t length);
  static ValueArray *create(Runtime &rt, std::span<const Value> values);

  Value *data() { return reinterpret_cast<Value *>(this + 1); }
  std::span<Value> values() { return {data(), length}; }

  size_t length;
};

/// Bytes that the collector does not read.
struct ByteArray : Cell {
  KILN_CELL_KIND(ByteArray)
  /// Zeroed.
  static ByteArray *create(Runtime &rt, size_t length);
  /// Null if the heap cannot hold it.
  static ByteArray *tryCreate(Runtime &rt, size_t length);

  template <typename T = uint8_t> T *data() { return reinterpret_cast<T *>(this + 1); }

  size_t length;
};

} // namespace kiln
