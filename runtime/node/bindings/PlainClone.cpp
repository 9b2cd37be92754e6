//===- PlainClone.cpp - structuredClone of nothing but plain data ---------===//
//
// It runs no program code, so the script that knows every kind of value can start
// afresh when this meets another.
//
//===----------------------------------------------------------------------===//

#include "runtime/node/bindings/PlainClone.h"

#include "runtime/core/object/Array.h"

#include <utility>

namespace kiln {
namespace {

/// The copy of each object so far.
class CopyTable {
public:
  /// Null for a new one. Valid until the next call.
  Object *&copyOf(const Object *original) {
    if (2 * ++count > slots.size())
      for (Slot slot : std::exchange(slots, std::vector<Slot>(4 * slots.size())))
        if (slot.original)
          find(slot.original) = slot;
    Slot &slot = find(original);
    count -= slot.original != nullptr;
    slot.original = original;
    return slot.copy;
  }

private:
  struct Slot {
    const Object *original;
    Object *copy;
  };

  Slot &find(const Object *original) {
    // Objects that were made in turn lie side by side, and so do their slots.
    for (size_t i = Value(original).bits() / sizeof(Object), step = 0;; i += ++step)
      if (Slot &slot = slots[i & (slots.size() - 1)]; !slot.original || slot.original == original)
        return slot;
  }

  /// gc-safe: the whole value, and its copy, hold them all.
  std::vector<Slot> slots = std::vector<Slot>(64);
  size_t count = 0;
};

/// Empty if the value holds anything else than primitives, dense arrays and plain objects.
Value copyPlainValue(Runtime &rt, Value value, CopyTable &copies) {
  if (!value.isObject())
    return value.isSymbol() ? Value::empty() : value;
  Object *&known = copies.copyOf(value.asObject());
  if (known)
    return known;
  if (reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) < rt.stackLimit)
    return Value::empty();

  Object *object = value.asObject();
  if (Array *array = value.tryAs<Array>(); array && array->isPristine(rt)) {
    Array *copy = Array::create(rt, array->length, array->kind());
    known = copy;
    copy->appendFrom(rt, array);
    for (uint32_t i = 0; i < copy->length && packedKindOf(copy->kind()) == CellKind::ArrayAny;
         ++i) {
      if (!copy->elements[i].isCell() || copy->elements[i].isString())
        continue;
      Value element = copyPlainValue(rt, copy->elements[i], copies);
      if (element.isEmpty())
        return element;
      copy->setElement(rt, i, element);
    }
    return copy;
  }

  const Layout &layout = object->layout(rt);
  if (object->kind() != CellKind::Object || !layout.isPlain || !layout.isExtensible ||
      (object->storage && object->storage->elements) ||
      !rt.realm->isIntrinsic(object->prototype(rt), IntrinsicId::ObjectPrototype))
    return Value::empty();
  Object *copy = Object::createWithHeader(
      rt, Cell::makeHeader(CellKind::Object, layout.index, object->shapeIndex()),
      layout.inlineCapacity);
  if (layout.count > layout.inlineCapacity)
    copy->reserveOutOfLine(rt, layout.count - layout.inlineCapacity);
  known = copy;
  for (uint32_t i = 0; i < layout.count; ++i) {
    Value member = object->slotAt(layout, i);
    if (member.isCell() && !member.isString())
      member = copyPlainValue(rt, member, copies);
    if (member.isEmpty())
      return member;
    rt.heap.store(i < layout.inlineCapacity ? static_cast<Cell *>(copy) : copy->storage,
                  copy->slotAt(layout, i), member);
  }
  return copy;
}

} // namespace

Value clonePlainData(Runtime &rt, Value value) {
  CopyTable copies;
  Value copy = copyPlainValue(rt, value, copies);
  return copy.isEmpty() ? Value::undefined() : copy;
}

} // namespace kiln
