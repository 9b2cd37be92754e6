//===- AtomicsWaiting.cpp - Atomics.wait, waitAsync and notify ------------===//
//
// A program has one thread, so only its own `notify` can end a wait before its time.
//
//===----------------------------------------------------------------------===//

#include "runtime/builtins/AgentState.h"
#include "runtime/builtins/async/Promise.h"
#include "runtime/builtins/binary/AtomicLocation.h"
#include "runtime/node/EventLoop.h"
#include "runtime/node/Process.h"

#include <cmath>

namespace kiln {
namespace {

/// A pending waitAsync.
struct Waiter : Record {
  TypedArray *array;
  uint64_t index;
  Promise *promise;
  /// Undefined if it waits for ever.
  Value timer;
};

struct Wait {
  AtomicLocation location;
  /// Whether the element has the value that was named.
  bool isNeeded;
  double milliseconds;
};

Result<Wait> prepareWait(Runtime &rt, CallArgs args) {
  AtomicLocation location = TRY(locateAtomic(rt, args[0], args[1], AtomicUse::Wait));
  uint64_t expected = TRY(toElementBits(rt, location.array->kind(), args[2]));
  double timeout = TRY(toNumber(rt, args[3]));
  return Wait{location, TRY(location.load(rt)) == expected,
              std::isnan(timeout) ? INFINITY : timeout};
}

/// Settles the waiters that `isChosen`, oldest first, and returns how many they were.
template <typename Choose> int32_t wake(Runtime &rt, std::string_view outcome, Choose &&isChosen) {
  Array *waiters = agentOf(rt).roots.waiters;
  if (!waiters)
    return 0;
  uint32_t kept = 0;
  for (Value value : waiters->values()) {
    if (auto *waiter = static_cast<Waiter *>(value.asCell()); isChosen(waiter)) {
      globalClearTimer(rt, waiter->timer);
      waiter->promise->resolve(rt, atomize(rt, outcome));
    } else {
      waiters->setElement(rt, kept++, value);
    }
  }
  int32_t woken = waiters->length - kept;
  waiters->length = kept;
  return woken;
}

/// Captures the waiter's promise.
Result<Value> timeOut(Runtime &rt, Function *callee, CallArgs) {
  wake(rt, "timed-out", [&](Waiter *waiter) { return waiter->promise == callee->captures()[0]; });
  return Value::undefined();
}

} // namespace

KILN_METHOD("Atomics", "wait", 4)
Result<String *> atomicsWait(Runtime &rt, CallArgs args) {
  Wait wait = TRY(prepareWait(rt, args));
  if (!wait.isNeeded)
    return atomize(rt, "not-equal");
  sleepUntil(millisecondsSinceStart() + wait.milliseconds);
  return atomize(rt, "timed-out");
}

KILN_METHOD("Atomics", "waitAsync", 4)
Result<Object *> atomicsWaitAsync(Runtime &rt, CallArgs args) {
  Wait wait = TRY(prepareWait(rt, args));
  bool isAsync = wait.isNeeded && wait.milliseconds > 0;
  Value outcome = atomize(rt, wait.isNeeded ? "timed-out" : "not-equal");
  if (isAsync) {
    Promise *promise = Promise::create(rt);
    Value timer = Value::undefined();
    if (wait.milliseconds <= INT32_MAX) {
      Value timing[] = {createClosure<timeOut>(rt, 0, {promise}), Value::number(wait.milliseconds)};
      timer = TRY(globalSetTimeout(rt, timing));
    }
    appendTo(rt, agentOf(rt).roots.waiters,
             {createRecord<Waiter>(rt, wait.location.array, wait.location.index, promise, timer)});
    outcome = promise;
  }
  Object *result = Object::create(rt);
  result->defineDirect(rt, keyOf(rt, "async"), Value::boolean(isAsync));
  result->defineDirect(rt, names::value, outcome);
  return result;
}

KILN_METHOD("Atomics", "notify", 3)
Result<int32_t> atomicsNotify(Runtime &rt, Value target, Value index, Value countValue) {
  AtomicLocation location = TRY(locateAtomic(rt, target, index, AtomicUse::Notify));
  int64_t count = TRY(toClampedIndex(rt, countValue, INT32_MAX, INT32_MAX));
  return wake(rt, "ok", [&](Waiter *waiter) {
    return AtomicLocation{waiter->array, waiter->index}.address() == location.address() &&
           count-- > 0;
  });
}

} // namespace kiln
