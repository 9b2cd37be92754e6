//===- Iterator.cpp - The Iterator class, and methods that consume one ----===//

#include "runtime/builtins/iterator/IteratorHelper.h"

#include <cmath>

namespace kiln {
namespace {

/// What Iterator.from gives for an iterator that does not inherit the helpers.
struct IteratorWrapper : SlottedObject {
  KILN_CELL_KIND(IteratorWrapper)
  IteratorRecord inner;
};

/// Calls `visit(value, index)` until it gives true, and then closes the iterator. Returns the value
/// at which it stopped, or Empty.
template <typename Visit> Result<Value> consume(Runtime &rt, Object *iterator, Visit &&visit) {
  IteratorRecord record = TRY(getIteratorDirect(rt, iterator));
  for (int64_t index = 0;; ++index) {
    Value value = TRY(iteratorStep(rt, record.iterator, record.next));
    if (value.isEmpty())
      return value;
    Result<bool> stops = visit(value, Value::integer(index));
    if (stops.isException())
      return closeAfterThrow(rt, iterator, {});
    if (stops.value()) {
      TRY(closeIterator(rt, iterator));
      return value;
    }
  }
}

Result<Object *> receiverFor(Runtime &rt, Value self, std::string_view method, Value callback) {
  Object *iterator = TRY(requireObject(rt, self, method));
  if (!callback.isCallable())
    return closeAfterThrow(rt, iterator, throwNotCallable(rt, callback));
  return iterator;
}

/// The first value for which `callback` gives `wanted`, or Empty.
Result<Value> findWhere(Runtime &rt, Value self, std::string_view method, Value callback,
                        std::optional<bool> wanted) {
  return consume(rt, TRY(receiverFor(rt, self, method, callback)),
                 [&](Value value, Value index) -> Result<bool> {
                   return toBoolean(TRY(call(rt, callback, Value::undefined(), {value, index}))) ==
                          wanted;
                 });
}

} // namespace

KILN_CONSTRUCTOR("Iterator", 0)
Result<Object *> iteratorConstructor(Runtime &rt, NewTarget newTarget) {
  TRY(requireNew(rt, newTarget, IntrinsicId::Iterator));
  if (rt.realm->isIntrinsic(newTarget.asObject(), IntrinsicId::Iterator))
    return throwTypeError(rt, "Abstract class Iterator not directly constructable");
  return Object::create(rt, TRY(prototypeFor(rt, newTarget, IntrinsicId::Iterator)));
}

KILN_METHOD("Iterator", "from", 1)
Result<Value> iteratorFrom(Runtime &rt, Value source) {
  if (!source.isString())
    TRY(requireObject(rt, source, "Iterator.from"));
  IteratorRecord record = TRY(getIteratorFlattenable(rt, source));
  if (TRY(ordinaryHasInstance(rt, rt.intrinsic(IntrinsicId::Iterator), record.iterator)))
    return record.iterator;
  auto *wrapper =
      createSlotted<IteratorWrapper>(rt, rt.intrinsic(IntrinsicId::WrapForValidIteratorPrototype));
  wrapper->inner = record;
  return wrapper;
}

KILN_METHOD("%WrapForValidIteratorPrototype%", "next", 0)
Result<Value> iteratorWrapperNext(Runtime &rt, This self) {
  auto *wrapper = TRY(thisAs<IteratorWrapper>(rt, self, "%WrapForValidIteratorPrototype%.next"));
  return call(rt, wrapper->inner.next, wrapper->inner.iterator);
}

KILN_METHOD("%WrapForValidIteratorPrototype%", "return", 0)
Result<Value> iteratorWrapperReturn(Runtime &rt, This self) {
  auto *wrapper = TRY(thisAs<IteratorWrapper>(rt, self, "%WrapForValidIteratorPrototype%.return"));
  Value method = TRY(getMethod(rt, wrapper->inner.iterator, names::return_));
  if (method.isUndefined())
    return createIteratorResult(rt, Value::undefined(), true);
  return call(rt, method, wrapper->inner.iterator);
}

KILN_GETTER("Iterator.prototype", "constructor", None)
Object *iteratorGetConstructor(Runtime &rt) { return rt.intrinsic(IntrinsicId::Iterator); }

KILN_SETTER("Iterator.prototype", "constructor")
Result<void> iteratorSetConstructor(Runtime &rt, This self, Value value) {
  return setIgnoringPrototype(rt, self, IntrinsicId::IteratorPrototype, names::constructor, value);
}

KILN_GETTER("Iterator.prototype", "@@toStringTag", None)
String *iteratorGetTag(Runtime &rt) { return atomizeStatic(rt, "Iterator"); }

KILN_SETTER("Iterator.prototype", "@@toStringTag")
Result<void> iteratorSetTag(Runtime &rt, This self, Value value) {
  return setIgnoringPrototype(rt, self, IntrinsicId::IteratorPrototype, symbols::toStringTag,
                              value);
}

KILN_METHOD("Iterator.prototype", "reduce", 1)
Result<Value> iteratorReduce(Runtime &rt, This self, CallArgs args) {
  Value total = args.size() > 1 ? args[1] : Value::empty();
  TRY(consume(rt, TRY(receiverFor(rt, self, "Iterator.prototype.reduce", args[0])),
              [&](Value value, Value index) -> Result<bool> {
                total = total.isEmpty()
                            ? value
                            : TRY(call(rt, args[0], Value::undefined(), {total, value, index}));
                return false;
              }));
  if (total.isEmpty())
    return throwTypeError(rt, "Reduce of a done iterator with no initial value");
  return total;
}

KILN_METHOD("Iterator.prototype", "toArray", 0)
Result<Array *> iteratorToArray(Runtime &rt, This self) {
  Array *list = Array::create(rt);
  TRY(consume(rt, TRY(requireObject(rt, self, "Iterator.prototype.toArray")),
              [&](Value value, Value) {
                list->push(rt, value);
                return false;
              }));
  return list;
}

KILN_METHOD("Iterator.prototype", "forEach", 1)
Result<void> iteratorForEach(Runtime &rt, This self, Value callback) {
  TRY(findWhere(rt, self, "Iterator.prototype.forEach", callback, std::nullopt));
  return {};
}

KILN_METHOD("Iterator.prototype", "some", 1)
Result<bool> iteratorSome(Runtime &rt, This self, Value callback) {
  return !TRY(findWhere(rt, self, "Iterator.prototype.some", callback, true)).isEmpty();
}

KILN_METHOD("Iterator.prototype", "every", 1)
Result<bool> iteratorEvery(Runtime &rt, This self, Value callback) {
  return TRY(findWhere(rt, self, "Iterator.prototype.every", callback, false)).isEmpty();
}

KILN_METHOD("Iterator.prototype", "find", 1)
Result<Value> iteratorFind(Runtime &rt, This self, Value callback) {
  Value found = TRY(findWhere(rt, self, "Iterator.prototype.find", callback, true));
  return found.isEmpty() ? Value::undefined() : found;
}

KILN_METHOD("Iterator.prototype", "includes", 1)
Result<bool> iteratorIncludes(Runtime &rt, This self, Value wanted, Value skipped) {
  Object *iterator = TRY(requireObject(rt, self, "Iterator.prototype.includes"));
  double first = skipped.isUndefined() ? 0 : skipped.isNumber() ? skipped.asNumber() : NAN;
  if (std::trunc(first) != first)
    return closeAfterThrow(rt, iterator, throwTypeError(rt, "{} is not an integer", skipped));
  if (first < 0 || (first > kMaxSafeInteger && std::isfinite(first)))
    return closeAfterThrow(rt, iterator, throwRangeError(rt, "{} is not a valid count", skipped));
  Value found = TRY(consume(rt, iterator, [&](Value value, Value index) {
    return index.asNumber() >= first && sameValueZero(rt, value, wanted);
  }));
  return !found.isEmpty();
}

KILN_METHOD("Iterator.prototype", "@@dispose", 0)
Result<void> iteratorDispose(Runtime &rt, This self) {
  if (Value method = TRY(getMethod(rt, self, names::return_)); !method.isUndefined())
    TRY(call(rt, method, self));
  return {};
}

} // namespace kiln
