//===- ShortLists.h - Making and reading entries and other short arrays ---===//
#pragma once

#include "runtime/builtins/Builtin.h"

namespace kiln {

/// For a few values, none of them Empty: quicker than Array::createFrom, as it seeks no doubles.
[[gnu::always_inline]] inline Array *createShortList(Runtime &rt, std::span<const Value> values) {
  // With a constant size, the allocation need not wait for the count to be loaded.
  Array *list = nullptr;
  [[clang::always_inline]] list = values.size() <= 2   ? Array::create(rt, 2, CellKind::ArrayAny)
                                  : values.size() <= 4 ? Array::create(rt, 4, CellKind::ArrayAny)
                                  : values.size() <= 6
                                      ? Array::create(rt, 6, CellKind::ArrayAny)
                                      : Array::create(rt, values.size(), CellKind::ArrayAny);
  uint64_t sharedBits = UINT64_MAX;
  for (Value *out = list->elements; Value value : values) {
    *out++ = value;
    sharedBits &= value.bits();
    asm(""); // Keeps this short loop from being vectorized.
  }
  list->length = values.size();
  if (Value::fromBits(sharedBits).isInt32())
    list->setKind(CellKind::ArrayInt32);
  rt.heap.writeBarrierAll(list);
  return list;
}

inline Result<Value> getElementOf(Runtime &rt, Object *object, uint32_t index) {
  Value element = object->is<Array>() ? object->as<Array>()->elementOrEmpty(index) : Value::empty();
  return element.isEmpty() ? object->getIndex(rt, index) : element;
}

} // namespace kiln
