//===- FromAsync.cpp - Array.fromAsync ------------------------------------===//
//
// This finds out how the source is to be read; js/FromAsync.js does the waiting.
//
//===----------------------------------------------------------------------===//

#include "runtime/builtins/Tables.h"
#include "runtime/builtins/async/Promise.h"

namespace kiln {
namespace {

/// Captures a method and its receiver.
Result<Value> callCaptured(Runtime &rt, Function *callee, CallArgs) {
  return call(rt, callee->captures()[0], callee->captures()[1]);
}

Result<Value> startCollecting(Runtime &rt, Value constructor, Value items, Value callback,
                              Value thisArg) {
  if (!callback.isUndefined())
    TRY(requireCallable(rt, callback));
  for (PropertyKey key : {symbols::asyncIterator, symbols::iterator}) {
    Value method = TRY(getMethod(rt, items, key));
    if (method.isUndefined())
      continue;
    // A stand-in, so that the loop does not look the method up a second time.
    Object *iterable = Object::create(rt, nullptr);
    iterable->defineDirect(rt, key, createClosure<callCaptured>(rt, 0, {method, items}));
    return call(rt, scriptHelper(rt, "collectIterable"), constructor,
                {iterable, callback, thisArg});
  }
  return call(rt, scriptHelper(rt, "collectArrayLike"), constructor, {items, callback, thisArg});
}

} // namespace

KILN_METHOD("Array", "fromAsync", 1)
Value arrayFromAsync(Runtime &rt, This self, Value items, Value callback, Value thisArg) {
  Result<Value> started = startCollecting(rt, self, items, callback, thisArg);
  if (!started.isException())
    return started.value();
  Promise *promise = Promise::create(rt);
  promise->reject(rt, rt.takeException());
  return promise;
}

} // namespace kiln
