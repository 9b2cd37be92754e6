//===- Iteration.cpp - The iteration protocol and the builtin iterators ---===//

#include "runtime/core/vm/Iteration.h"

#include "runtime/core/gc/Tracer.h"
#include "runtime/core/object/TypedArray.h"
#include "runtime/core/vm/FastAccess.h"
#include "runtime/core/vm/Operations.h"

namespace kiln {
namespace {

Result<Value> requireIterator(Runtime &rt, Value iterator) {
  if (!iterator.isObject())
    return throwTypeError(rt, "Result of the Symbol.iterator method is not an object");
  return iterator;
}

[[gnu::always_inline]] inline Result<Value> getUsualProperty(Runtime &rt, Value object,
                                                             PropertyKey key) {
  Value value = tryGlobalLoad(rt, object, key);
  return value.isEmpty() ? getProperty(rt, object, key) : value;
}

Result<Value> iteratorMethodOf(Runtime &rt, Value iterable) {
  Value method =
      iterable.isNullish() ? iterable : TRY(getUsualProperty(rt, iterable, symbols::iterator));
  if (!method.isCallable())
    return throwNotIterable(rt, iterable);
  return method;
}

Result<uint64_t> iterationLength(Runtime &rt, Object *object) {
  if (!object->is<TypedArray>())
    return lengthOfArrayLike(rt, object);
  if (object->as<TypedArray>()->isOutOfBounds())
    return throwTypeError(rt, "Cannot perform Array Iterator.prototype.next on a detached "
                              "ArrayBuffer");
  return object->as<TypedArray>()->length;
}

/// The element or code point at `index`, which it steps past; Empty at the end.
Result<Value> stepByIndex(Runtime &rt, Value target, uint64_t &index) {
  if (target.isString()) {
    String *string = target.asString()->flatten(rt);
    if (index >= string->length)
      return Value::empty();
    uint32_t start = index;
    index += string->codePointAt(start) > 0xFFFF ? 2 : 1;
    return substring(rt, string, start, index);
  }
  if (index >= TRY(iterationLength(rt, target.asObject())))
    return Value::empty();
  return target.asObject()->getIndex(rt, index++);
}

Result<Value> stepProtocol(Runtime &rt, Value iterator, Value next) {
  return unwrapIteratorResult(rt, TRY(call(rt, next, iterator)));
}

/// The iterator that a loop by index stands in for, if closing it could be observed; else Empty.
Value iteratorToClose(Runtime &rt, Value target, int32_t index) {
  bool isPristine = target.isString()    ? rt.protectors.stringIteration
                    : target.is<Array>() ? rt.protectors.arrayIteration
                                         : rt.protectors.typedArrayIteration;
  if (isPristine || index == kIterationDone)
    return Value::empty();
  IndexIterator *iterator = target.isString()
                                ? createStringIterator(rt, target.asString())
                                : createArrayIterator(rt, target.asObject(), IterationKind::Values);
  iterator->index = index;
  return iterator;
}

Result<void> callReturn(Runtime &rt, Value iterator) {
  Value method = TRY(getMethod(rt, iterator, names::return_));
  if (method.isUndefined())
    return {};
  return requireIteratorResult(rt, TRY(call(rt, method, iterator)));
}

} // namespace

bool hasPristineIteration(Runtime &rt, Value value) {
  if (!value.isCell() || rt.realm != &rt.mainRealm)
    return false;
  Cell *cell = value.asCell();
  if (cell->is<Array>() && cell->shapeIndex() == kArrayShape) [[likely]]
    return rt.protectors.arrayIteration;
  if (cell->is<String>())
    return rt.protectors.stringIteration;
  if (!cell->is<Array>() && !cell->is<TypedArray>())
    return false;
  auto *object = cell->as<Object>();
  bool isArray = object->is<Array>();
  return (isArray ? rt.protectors.arrayIteration
                  : rt.protectors.typedArrayIteration &&
                        object->as<TypedArray>()->length < kIterationDone &&
                        !object->as<TypedArray>()->isOutOfBounds()) &&
         (isArray ? rt.realm->isIntrinsic(object->prototype(rt), IntrinsicId::ArrayPrototype)
                  : object->as<TypedArray>()->hasUsualPrototype(rt, *rt.realm)) &&
         !object->findSlot(rt, symbols::iterator);
}

Result<Value> getIterator(Runtime &rt, Value iterable) {
  return requireIterator(rt, TRY(call(rt, TRY(iteratorMethodOf(rt, iterable)), iterable)));
}

Result<void> requireIteratorResult(Runtime &rt, Value result) {
  if (!result.isObject())
    return throwTypeError(rt, "Iterator result {} is not an object", result);
  return {};
}

Result<void> iteratorOpen(Runtime &rt, Value iterable, IteratorRecord &record) {
  if (!hasPristineIteration(rt, iterable))
    return iteratorOpenWith(rt, iterable, TRY(iteratorMethodOf(rt, iterable)), record);
  record = {iterable, Value::int32(0)};
  return {};
}

Result<void> iteratorOpenWith(Runtime &rt, Value iterable, Value method, IteratorRecord &record) {
  Value iterator = TRY(call(rt, method, iterable));
  record = {iterator, TRY(nextMethodOf(rt, iterator))};
  return {};
}

Result<Value> nextMethodOf(Runtime &rt, Value iterator) {
  Value next = TRY(getUsualProperty(rt, TRY(requireIterator(rt, iterator)), names::next));
  // A number would pass for an index. Undefined fails in the same way when it is called.
  return next.isNumber() ? Value::undefined() : next;
}

Result<Value> iteratorStepSlow(Runtime &rt, Value iterator, Value &next) {
  if (next.isInt32() && iterator.is<Array>()) {
    if (Value element = iterator.as<Array>()->elementOrEmpty(next.asInt32()); !element.isEmpty()) {
      next = Value::int32(next.asInt32() + 1);
      return element;
    }
  }
  if (next.isInt32() && iterator.isString()) {
    const String *text = iterator.asString();
    if (uint32_t index = next.asInt32();
        index < text->length && text->isFlat() && !text->isTwoByte()) {
      next = Value::int32(next.asInt32() + 1);
      return characterString(text->latin1Chars()[index]);
    }
  }
  if (next.isEmpty())
    return Value::empty();
  if (!next.isNumber()) {
    Result<Value> result = stepProtocol(rt, iterator, next);
    if (result.isException() || result.value().isEmpty())
      next = Value::empty();
    return result;
  }
  auto index = static_cast<uint64_t>(next.asNumber());
  next = Value::int32(kIterationDone);
  Value value = index == kIterationDone ? Value::empty() : TRY(stepByIndex(rt, iterator, index));
  if (!value.isEmpty())
    next = Value::int32(static_cast<int32_t>(index));
  return value;
}

Result<void> iteratorClose(Runtime &rt, Value iterator, Value next, bool quiet) {
  if (next.isNumber())
    iterator = iteratorToClose(rt, iterator, static_cast<int32_t>(next.asNumber()));
  if (next.isEmpty() || iterator.isEmpty())
    return {};
  if (!quiet)
    return callReturn(rt, iterator);
  Value pending = rt.takeException();
  static_cast<void>(callReturn(rt, iterator));
  rt.pendingException = pending;
  return {};
}

static uint64_t iteratorResultHeader(Runtime &rt) {
  uint64_t &header = rt.realm->iteratorResultHeader;
  if (header == 0) [[unlikely]] {
    PropertyKey keys[] = {names::value, names::done};
    header = pinnedHeaderFor(rt, rt.intrinsic(IntrinsicId::ObjectPrototype), keys, 2);
  }
  return header;
}

Object *createIteratorResult(Runtime &rt, Value value, bool done) {
  Object *result = Object::createWithHeader(rt, iteratorResultHeader(rt), 2);
  result->inlineSlots()[0] = value;
  result->inlineSlots()[1] = Value::boolean(done);
  return result;
}

Result<Value> unwrapIteratorResult(Runtime &rt, Value result) {
  // Literals of the usual form have the layout of the builtins' results.
  if (result.isCell() &&
      result.asCell()->layoutWord() == static_cast<uint32_t>(iteratorResultHeader(rt)))
    return toBoolean(result.asObject()->inlineSlots()[1]) ? Value::empty()
                                                          : result.asObject()->inlineSlots()[0];
  TRY(requireIteratorResult(rt, result));
  auto read = [&](PropertyKey key) __attribute__((always_inline)) {
    Value value = tryGlobalLoad(rt, result, key);
    return value.isEmpty() ? getProperty(rt, result, key) : value;
  };
  if (toBoolean(TRY(read(names::done))))
    return Value::empty();
  return read(names::value);
}

Result<Value> iteratorResultOf(Runtime &rt, Result<Value> step) {
  Value value = TRY(step);
  return createIteratorResult(rt, value.isEmpty() ? Value::undefined() : value, value.isEmpty());
}

uint64_t makeIteratorHeader(Runtime &rt, IteratedKind kind) {
  constexpr std::pair<CellKind, IntrinsicId> kIterators[] = {
      {CellKind::ArrayIterator, IntrinsicId::ArrayIteratorPrototype},
      {CellKind::MapIterator, IntrinsicId::MapIteratorPrototype},
      {CellKind::SetIterator, IntrinsicId::SetIteratorPrototype}};
  auto [cellKind, prototypeId] = kIterators[static_cast<size_t>(kind)];
  Object *prototype = rt.intrinsic(prototypeId);
  prototype->becomePrototype(rt);
  rt.realm->value(nextValueOf(kind)) = lookupProperty(rt, prototype, names::next).value;
  iteratorResultHeader(rt);
  return rt.realm->iteratorHeaders[static_cast<size_t>(kind)] =
             pinnedHeader(rt, cellKind, emptyLayoutOf(cellKind), prototype);
}

IndexIterator *createArrayIterator(Runtime &rt, Object *target, IterationKind kind) {
  auto *iterator = rt.heap.allocateCell<IndexIterator>(iteratorHeaderOf(rt, IteratedKind::Array));
  iterator->storage = nullptr;
  iterator->target = target;
  iterator->index = 0;
  iterator->iterationKind = kind;
  return iterator;
}

IndexIterator *createStringIterator(Runtime &rt, String *target) {
  auto *iterator = createObject<IndexIterator>(
      rt, rt.intrinsic(IntrinsicId::StringIteratorPrototype), CellKind::StringIterator);
  iterator->target = target;
  return iterator;
}

Result<Value> stepArrayIterator(Runtime &rt, Value receiver) {
  if (!receiver.hasKind(CellKind::ArrayIterator))
    return throwTypeError(rt, "next method called on incompatible receiver {}", receiver);
  auto *iterator = receiver.as<IndexIterator>();
  Value target = iterator->target;
  uint64_t index = iterator->index;
  if (target.isUndefined() || index >= TRY(iterationLength(rt, target.asObject()))) {
    iterator->target = Value::undefined();
    return Value::empty();
  }
  iterator->index = index + 1;
  Value key = Value::integer(static_cast<int64_t>(index));
  if (iterator->iterationKind == IterationKind::Keys)
    return key;
  Value entry[] = {key, TRY(target.asObject()->getIndex(rt, index))};
  return iterator->iterationKind == IterationKind::Values ? entry[1] : Array::createFrom(rt, entry);
}

Result<Value> stepStringIterator(Runtime &rt, Value receiver) {
  if (!receiver.hasKind(CellKind::StringIterator))
    return throwIncompatibleReceiver(rt, "String Iterator.prototype.next", receiver);
  auto *iterator = receiver.as<IndexIterator>();
  return stepByIndex(rt, iterator->target, iterator->index);
}

void traceIndexIterator(Tracer &tracer, Cell *cell) {
  tracer.visit(cell->as<IndexIterator>()->target);
}

} // namespace kiln
