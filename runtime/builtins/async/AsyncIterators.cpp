//===- AsyncIterators.cpp - Iterating anything asynchronously -------------===//

#include "runtime/builtins/async/Coroutines.h"
#include "runtime/builtins/async/Promise.h"
#include "runtime/builtins/iterator/IteratorProtocol.h"

namespace kiln {
namespace {

struct AsyncFromSyncIterator : SlottedObject {
  KILN_CELL_KIND(AsyncFromSyncIterator)
  Object *iterator;
  Value next;
};

/// Captures `done`.
Result<Value> wrapInResult(Runtime &rt, Function *callee, CallArgs args) {
  return createIteratorResult(rt, args[0], callee->captures()[0].asBoolean());
}

/// Captures the iterator.
Result<Value> closeAndRethrow(Runtime &rt, Function *callee, CallArgs args) {
  return closeAfterThrow(rt, callee->captures()[0], rt.throwValue(args[0]));
}

/// Calls a method of the synchronous iterator, and has `promise` follow the value that it gives.
Result<void> forward(Runtime &rt, Promise *promise, AsyncFromSyncIterator *self, ResumeMode mode,
                     CallArgs args) {
  Object *iterator = self->iterator;
  Value method = self->next;
  if (mode != ResumeMode::Next)
    method =
        TRY(getMethod(rt, iterator, mode == ResumeMode::Throw ? names::throw_ : names::return_));
  if (method.isUndefined() && mode == ResumeMode::Return) {
    promise->resolve(rt, createIteratorResult(rt, args[0], true));
    return {};
  }
  if (method.isUndefined() && mode == ResumeMode::Throw) {
    TRY(closeIterator(rt, iterator));
    return throwTypeError(rt, "The iterator does not provide a 'throw' method");
  }

  Value outcome = TRY(call(rt, method, iterator, args.first(std::min<size_t>(args.size(), 1))));
  TRY(requireIteratorResult(rt, outcome));
  Object *result = outcome.asObject();
  bool isDone = toBoolean(TRY(result->get(rt, names::done)));
  bool closesOnRejection = !isDone && mode != ResumeMode::Return;
  Result<Promise *> value = toPromise(rt, TRY(result->get(rt, names::value)));
  if (value.isException())
    return closesOnRejection ? closeAfterThrow(rt, iterator, Thrown{}) : Thrown{};
  performThen(rt, value.value(), createClosure<wrapInResult>(rt, 1, {Value::boolean(isDone)}),
              closesOnRejection ? createClosure<closeAndRethrow>(rt, 1, {iterator})
                                : Value::undefined(),
              {promise, {}, {}});
  return {};
}

/// No program can reach these methods, so the receiver is always right.
Promise *forward(Runtime &rt, Value self, ResumeMode mode, CallArgs args) {
  Promise *promise = Promise::create(rt);
  if (forward(rt, promise, self.as<AsyncFromSyncIterator>(), mode, args).isException())
    promise->reject(rt, rt.takeException());
  return promise;
}

Result<Value> returnUndefined(Runtime &, Function *, CallArgs) { return Value::undefined(); }

} // namespace

Result<Value> wrapSyncIterator(Runtime &rt, Object *iterator) {
  Value next = TRY(iterator->get(rt, names::next));
  auto *wrapper = createSlotted<AsyncFromSyncIterator>(
      rt, rt.intrinsic(IntrinsicId::AsyncFromSyncIteratorPrototype));
  wrapper->iterator = iterator;
  wrapper->next = next;
  return wrapper;
}

Result<Value> getAsyncIterator(Runtime &rt, Value iterable) {
  Value method = TRY(getMethod(rt, iterable, symbols::asyncIterator));
  bool isSync = method.isUndefined();
  if (isSync && (method = TRY(getMethod(rt, iterable, symbols::iterator))).isUndefined())
    return throwTypeError(rt, "{} is not async iterable", iterable);
  Value iterator = TRY(call(rt, method, iterable));
  if (!iterator.isObject())
    return throwTypeError(rt, "Result of the Symbol.{} method is not an object",
                          isSync ? "iterator" : "asyncIterator");
  return isSync ? wrapSyncIterator(rt, iterator.asObject()) : iterator;
}

KILN_METHOD("%AsyncFromSyncIteratorPrototype%", "next", 1)
Promise *asyncFromSyncNext(Runtime &rt, This self, CallArgs args) {
  return forward(rt, self, ResumeMode::Next, args);
}

KILN_METHOD("%AsyncFromSyncIteratorPrototype%", "return", 1)
Promise *asyncFromSyncReturn(Runtime &rt, This self, CallArgs args) {
  return forward(rt, self, ResumeMode::Return, args);
}

KILN_METHOD("%AsyncFromSyncIteratorPrototype%", "throw", 1)
Promise *asyncFromSyncThrow(Runtime &rt, This self, CallArgs args) {
  return forward(rt, self, ResumeMode::Throw, args);
}

KILN_METHOD("%AsyncIteratorPrototype%", "@@asyncDispose", 0)
Promise *asyncIteratorDispose(Runtime &rt, This self) {
  Promise *promise = Promise::create(rt);
  auto close = [&]() -> Result<void> {
    Value method = TRY(getMethod(rt, self, names::return_));
    if (method.isUndefined())
      promise->resolve(rt, Value::undefined());
    else
      performThen(rt, TRY(toPromise(rt, TRY(call(rt, method, self)))),
                  createClosure<returnUndefined>(rt, 1, {}), Value::undefined(), {promise, {}, {}});
    return {};
  };
  if (close().isException())
    promise->reject(rt, rt.takeException());
  return promise;
}

} // namespace kiln
