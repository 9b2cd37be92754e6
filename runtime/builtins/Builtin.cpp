//===- Builtin.cpp - Checks and conversions that many builtins share ------===//

#include "runtime/builtins/Builtin.h"

#include "runtime/builtins/Tables.h"
#include "runtime/core/gc/Tracer.h"
#include "runtime/core/vm/Literals.h"

namespace kiln {

Result<Object *> requireObject(Runtime &rt, Value value, std::string_view method) {
  if (!value.isObject())
    return throwTypeError(rt, "{} called on non-object", method);
  return value.asObject();
}

Result<void> requireNew(Runtime &rt, NewTarget newTarget, IntrinsicId constructor) {
  if (newTarget.isUndefined())
    return throwTypeError(rt, "Constructor {} requires 'new'", intrinsicRecord(constructor).path);
  return {};
}

Result<Object *> prototypeFor(Runtime &rt, NewTarget newTarget, IntrinsicId constructor) {
  IntrinsicId prototype = intrinsicRecord(constructor).partner;
  // The `prototype` of a builtin constructor cannot change.
  if (newTarget.isUndefined() || rt.realm->isIntrinsic(newTarget.asObject(), constructor))
    return rt.intrinsic(prototype);
  return getPrototypeFromConstructor(rt, newTarget, prototype);
}

Result<Object *> prototypeForNew(Runtime &rt, NewTarget newTarget, IntrinsicId constructor) {
  TRY(requireNew(rt, newTarget, constructor));
  return prototypeFor(rt, newTarget, constructor);
}

Result<int64_t> toSaturatedIntegerSlow(Runtime &rt, Value value) {
  constexpr double kBound = 0x1p60;
  return static_cast<int64_t>(std::clamp(TRY(toIntegerOrInfinity(rt, value)), -kBound, kBound));
}

void defineToStringTag(Runtime &rt, Object *object, std::string_view tag) {
  object->defineDirect(rt, symbols::toStringTag, atomizeStatic(rt, tag), attribute::kConfigurable);
}

/// ECMA-262 #sec-SetterThatIgnoresPrototypeProperties
Result<void> setIgnoringPrototype(Runtime &rt, Value self, IntrinsicId home, PropertyKey key,
                                  Value value) {
  Object *object = TRY(requireObject(rt, self, intrinsicRecord(home).path));
  if (rt.realm->isIntrinsic(object, home))
    return throwTypeError(rt, "Cannot assign to read only property '{}' of object '{}'", key, self);
  if (TRY(object->hasOwnProperty(rt, key)))
    return object->setOrThrow(rt, key, value);
  return object->createDataProperty(rt, key, value);
}

void appendTo(Runtime &rt, Array *&list, std::initializer_list<Value> values) {
  if (!list)
    list = Array::create(rt, Array::kMaxInlineElements, CellKind::ArrayAny);
  for (Value value : values)
    list->push(rt, value);
}

Result<Array *> iterableToArray(Runtime &rt, Value iterable) {
  Array *list = Array::create(rt);
  TRY(arraySpread(rt, list, iterable));
  return list;
}

void traceSlottedObject(Tracer &tracer, Cell *cell) {
  auto *object = static_cast<SlottedObject *>(cell);
  tracer.visit({reinterpret_cast<const Value *>(object + 1), object->slotCount});
}

void traceRecord(Tracer &tracer, Cell *cell) {
  tracer.visit({reinterpret_cast<const Value *>(cell + 1), cell->layoutIndex()});
}

KILN_GETTER("Array", "@@species", Receiver, None)
KILN_GETTER("ArrayBuffer", "@@species", Receiver, None)
KILN_GETTER("SharedArrayBuffer", "@@species", Receiver, None)
KILN_GETTER("%TypedArray%", "@@species", Receiver, None)
KILN_GETTER("Map", "@@species", Receiver, None)
KILN_GETTER("Set", "@@species", Receiver, None)
KILN_GETTER("Promise", "@@species", Receiver, None)
KILN_GETTER("RegExp", "@@species", Receiver, None)
KILN_METHOD("Iterator.prototype", "@@iterator", 0, Receiver, None)
KILN_METHOD("%AsyncIteratorPrototype%", "@@asyncIterator", 0, Receiver, None)
Value returnReceiver(This self) { return self; }

} // namespace kiln
