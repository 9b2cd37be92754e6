//===- IteratorHelper.cpp - The lazy methods of Iterator.prototype --------===//

#include "runtime/builtins/iterator/IteratorHelper.h"

#include <cmath>

namespace kiln {
namespace {

using Status = IteratorHelper::Status;

Result<IteratorHelper *> idleHelper(Runtime &rt, Value self, std::string_view method) {
  auto *helper = TRY(thisAs<IteratorHelper>(rt, self, method));
  if (helper->status == Status::Running)
    return throwTypeError(rt, "Generator is already running");
  return helper;
}

Result<Value> stepHelper(Runtime &rt, Value self) {
  IteratorHelper *helper = TRY(idleHelper(rt, self, "Iterator Helper.prototype.next"));
  if (helper->status == Status::Done)
    return Value::empty();
  TRY(rt.checkStack());
  helper->status = Status::Running;
  Result<Value> next = helper->step(rt, helper);
  if (next.isException())
    static_cast<void>(helper->closeAll(rt, /*isThrowing=*/true));
  helper->status = next.isException() || next.value().isEmpty() ? Status::Done : Status::Suspended;
  return next;
}

Result<Value> callBack(Runtime &rt, IteratorHelper *helper, Value value) {
  return call(rt, helper->argument, Value::undefined(), {value, Value::number(helper->counter++)});
}

Result<Value> stepMap(Runtime &rt, IteratorHelper *helper) {
  Value value = TRY(helper->pull(rt));
  return value.isEmpty() ? value : callBack(rt, helper, value);
}

Result<Value> stepFilter(Runtime &rt, IteratorHelper *helper) {
  for (;;)
    if (Value value = TRY(helper->pull(rt));
        value.isEmpty() || toBoolean(TRY(callBack(rt, helper, value))))
      return value;
}

Result<Value> stepTake(Runtime &rt, IteratorHelper *helper) {
  if (helper->counter++ < helper->argument.asNumber())
    return helper->pull(rt);
  TRY(helper->closeAll(rt));
  return Value::empty();
}

Result<Value> stepDrop(Runtime &rt, IteratorHelper *helper) {
  while (helper->counter < helper->argument.asNumber() && TRY(helper->skip(rt)))
    ++helper->counter;
  return helper->pull(rt);
}

Result<Value> stepFlatMap(Runtime &rt, IteratorHelper *helper) {
  constexpr size_t kInner = 1;
  for (;;) {
    if (Value inner = TRY(helper->pull(rt, kInner)); !inner.isEmpty())
      return inner;
    Value mapped = TRY(stepMap(rt, helper));
    if (mapped.isEmpty())
      return mapped;
    TRY(requireObject(rt, mapped, "Iterator.prototype.flatMap"));
    helper->open(rt, kInner, TRY(getIteratorFlattenable(rt, mapped)));
  }
}

/// Pulls until `list` has as many values as the helper's argument says, or the source ends.
Result<void> fill(Runtime &rt, IteratorHelper *helper, Array *list) {
  for (Value value;
       list->length < helper->argument.asNumber() && !(value = TRY(helper->pull(rt))).isEmpty();)
    list->push(rt, value);
  return {};
}

Result<Value> stepChunks(Runtime &rt, IteratorHelper *helper) {
  Array *chunk = Array::create(rt);
  TRY(fill(rt, helper, chunk));
  return chunk->length == 0 ? Value::empty() : chunk;
}

template <bool AllowsPartial> Result<Value> stepWindows(Runtime &rt, IteratorHelper *helper) {
  bool isFirst = helper->state.isEmpty();
  if (isFirst)
    rt.heap.store(helper, helper->state, Array::create(rt));
  auto *window = helper->state.as<Array>();
  if (!isFirst)
    window->dropFront(1);
  TRY(fill(rt, helper, window));
  if (window->length < helper->argument.asNumber() &&
      !(AllowsPartial && isFirst && window->length != 0))
    return Value::empty();
  return Array::createFrom(rt, window->values());
}

/// `check` gives the helper's argument. If it throws, the receiver is closed.
template <typename Check>
Result<Object *> createOver(Runtime &rt, Value self, std::string_view method,
                            IteratorHelper::Step step, Check &&check) {
  Object *iterator = TRY(requireObject(rt, self, method));
  Result<Value> argument = check();
  if (argument.isException())
    return closeAfterThrow(rt, iterator, {});
  IteratorRecord source = TRY(getIteratorDirect(rt, iterator));
  IteratorHelper *helper =
      IteratorHelper::create(rt, step, step == stepFlatMap ? 2 : 1, argument.value());
  helper->open(rt, 0, source);
  return helper;
}

Result<Value> toCallback(Runtime &rt, Value callback) {
  TRY(requireCallable(rt, callback));
  return callback;
}

Result<Value> toLimit(Runtime &rt, Value value) {
  double limit = std::trunc(TRY(toNumber(rt, value)));
  if (!(limit >= 0))
    return throwRangeError(rt, "{} must be positive", value);
  if (limit > kMaxSafeInteger && std::isfinite(limit))
    return throwRangeError(rt, "{} is too large", value);
  return Value::number(limit);
}

Result<Value> toSize(Runtime &rt, Value size) {
  if (!size.isNumber() || std::fmod(size.asNumber(), 1) != 0)
    return throwTypeError(rt, "{} is not an integer", size);
  if (size.asNumber() < 1 || size.asNumber() > UINT32_MAX)
    return throwRangeError(rt, "{} is not a valid size", size);
  return size;
}

} // namespace

Result<IteratorRecord> getIteratorDirect(Runtime &rt, Object *iterator) {
  Value next = TRY(iterator->get(rt, names::next));
  // In an IteratorRecord, a number has another meaning.
  return IteratorRecord{iterator, next.isNumber() ? Value::undefined() : next};
}

Result<IteratorRecord> getIteratorFlattenable(Runtime &rt, Value source) {
  Value method = TRY(getMethod(rt, source, symbols::iterator));
  Value iterator = method.isUndefined() ? source : TRY(call(rt, method, source));
  if (!iterator.isObject())
    return throwTypeError(rt, "Result of the Symbol.iterator method is not an object");
  return getIteratorDirect(rt, iterator.asObject());
}

IteratorHelper *IteratorHelper::create(Runtime &rt, Step step, size_t sourceCount, Value argument) {
  ValueArray *sources = ValueArray::create(rt, 2 * sourceCount);
  auto *helper =
      createSlotted<IteratorHelper>(rt, rt.intrinsic(IntrinsicId::IteratorHelperPrototype));
  helper->step = step;
  helper->sources = sources;
  helper->argument = argument;
  return helper;
}

void IteratorHelper::open(Runtime &rt, size_t source, IteratorRecord record) {
  rt.heap.store(sources, sources->data()[2 * source], record.iterator);
  rt.heap.store(sources, sources->data()[2 * source + 1], record.next);
}

Result<Value> IteratorHelper::pull(Runtime &rt, size_t source) {
  if (!isOpen(source))
    return Value::empty();
  return iteratorStep(rt, sources->data()[2 * source], sources->data()[2 * source + 1]);
}

Result<bool> IteratorHelper::skip(Runtime &rt, size_t source) {
  if (!isOpen(source))
    return false;
  Value *record = sources->data() + 2 * source;
  Value next = record[1];
  record[1] = Value::empty();
  Value result = TRY(call(rt, next, record[0]));
  TRY(requireIteratorResult(rt, result));
  if (toBoolean(TRY(result.asObject()->get(rt, names::done))))
    return false;
  rt.heap.store(sources, record[1], next);
  return true;
}

Result<void> IteratorHelper::closeAll(Runtime &rt, bool isThrowing) {
  for (size_t source = sourceCount(); source-- > 0;) {
    if (!isOpen(source))
      continue;
    sources->data()[2 * source + 1] = Value::empty();
    isThrowing |= iteratorClose(rt, sources->data()[2 * source], Value::undefined(), isThrowing)
                      .isException();
  }
  return isThrowing ? Thrown{} : Result<void>();
}

KILN_ITERATOR_NEXT(IteratorHelperPrototype, stepHelper)

KILN_METHOD("%IteratorHelperPrototype%", "return", 0)
Result<Object *> iteratorHelperReturn(Runtime &rt, This self) {
  IteratorHelper *helper = TRY(idleHelper(rt, self, "Iterator Helper.prototype.return"));
  TRY(rt.checkStack());
  Status before = helper->status;
  helper->status = before == Status::Suspended ? Status::Running : Status::Done;
  Result<void> closed = before == Status::Done ? Result<void>() : helper->closeAll(rt);
  helper->status = Status::Done;
  TRY(closed);
  return createIteratorResult(rt, Value::undefined(), true);
}

KILN_SET_UP("%IteratorHelperPrototype%")
void setUpIteratorHelperPrototype(Runtime &rt, Object *prototype) {
  prototype->findSlot(rt, names::next).value->as<Function>()->code->step = stepHelper;
  defineToStringTag(rt, prototype, "Iterator Helper");
}

#define KILN_LAZY_METHOD(name, step, convert)                                                      \
  KILN_METHOD("Iterator.prototype", #name, 1)                                                      \
  Result<Object *> iterator_##name(Runtime &rt, This self, Value argument) {                       \
    return createOver(rt, self, "Iterator.prototype." #name, step,                                 \
                      [&] { return convert(rt, argument); });                                      \
  }

KILN_LAZY_METHOD(map, stepMap, toCallback)
KILN_LAZY_METHOD(filter, stepFilter, toCallback)
KILN_LAZY_METHOD(take, stepTake, toLimit)
KILN_LAZY_METHOD(drop, stepDrop, toLimit)
KILN_LAZY_METHOD(flatMap, stepFlatMap, toCallback)
KILN_LAZY_METHOD(chunks, stepChunks, toSize)

KILN_METHOD("Iterator.prototype", "windows", 1)
Result<Object *> iteratorWindows(Runtime &rt, This self, Value size, Value undersized) {
  bool allowsPartial = strictEquals(rt, undersized, atomize(rt, "allow-partial"));
  return createOver(rt, self, "Iterator.prototype.windows",
                    allowsPartial ? stepWindows<true> : stepWindows<false>, [&]() -> Result<Value> {
                      TRY(toSize(rt, size));
                      if (!allowsPartial && !undersized.isUndefined() &&
                          !strictEquals(rt, undersized, atomize(rt, "only-full")))
                        return throwTypeError(
                            rt, "{} is neither \"only-full\" nor \"allow-partial\"", undersized);
                      return size;
                    });
}

} // namespace kiln
