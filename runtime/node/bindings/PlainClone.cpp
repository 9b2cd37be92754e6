//===- PlainClone.cpp - structuredClone of nothing but plain data ---------===//
//
// It runs no program code, so the script that knows every kind of value can start
// afresh when this meets another.
//
//===----------------------------------------------------------------------===//

#include "runtime/node/bindings/PlainClone.h"

#include "runtime/builtins/collections/OrderedTable.h"
#include "runtime/core/object/Array.h"

namespace kiln {
namespace {

/// Empty if the value holds anything else than primitives, dense arrays and plain objects.
Value copyPlainValue(Runtime &rt, Value value, Map *copies) {
  if (!value.isObject())
    return value.isSymbol() ? Value::empty() : value;
  if (const Value *known = mapFind(rt, copies, value))
    return *known;
  if (reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) < rt.stackLimit)
    return Value::empty();

  Object *object = value.asObject();
  if (Array *array = value.tryAs<Array>(); array && array->isPristine(rt)) {
    Array *copy = Array::create(rt, array->length, array->kind());
    kilnMapSet(rt, copies, value, copy);
    copy->appendFrom(rt, array);
    for (uint32_t i = 0; i < copy->length && packedKindOf(copy->kind()) == CellKind::ArrayAny;
         ++i) {
      if (!copy->elements[i].isCell())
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
  kilnMapSet(rt, copies, value, copy);
  for (uint32_t i = 0; i < layout.count; ++i) {
    Value member = copyPlainValue(rt, object->slotAt(layout, i), copies);
    if (member.isEmpty())
      return member;
    rt.heap.store(i < layout.inlineCapacity ? static_cast<Cell *>(copy) : copy->storage,
                  copy->slotAt(layout, i), member);
  }
  return copy;
}

} // namespace

Value clonePlainData(Runtime &rt, Value value) {
  Value copy = copyPlainValue(rt, value, createObject<Map>(rt, nullptr));
  return copy.isEmpty() ? Value::undefined() : copy;
}

} // namespace kiln
