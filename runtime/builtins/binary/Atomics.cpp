//===- Atomics.cpp - The Atomics object -----------------------------------===//
//
// A program has one thread, so plain loads and stores are atomic, and only the program's
// own `notify` can end a wait before its time.
//
//===----------------------------------------------------------------------===//

#include "runtime/builtins/AgentState.h"
#include "runtime/builtins/async/Promise.h"
#include "runtime/builtins/binary/Binary.h"
#include "runtime/node/EventLoop.h"
#include "runtime/node/Process.h"
#include "runtime/value/BigInt.h"

#include <cmath>
#include <cstring>
#include <functional>

namespace kiln {
namespace {

constexpr std::string_view kBadIndex = "Invalid atomic access index";

/// An element whose index has been checked once. Converting a value may still remove it.
struct Location {
  Result<uint64_t> load(Runtime &rt) const {
    TRY(validateTypedArray(rt, array, "an atomic operation"));
    if (index >= array->length)
      return throwRangeError(rt, kBadIndex);
    uint64_t bits = 0;
    std::memcpy(&bits, address(), array->elementSize());
    return bits;
  }
  /// Only just after `load`.
  void store(uint64_t bits) const { std::memcpy(address(), &bits, array->elementSize()); }
  uint8_t *address() const { return array->data + index * array->elementSize(); }
  bool isShared() const { return array->buffer && array->buffer->isShared; }

  TypedArray *array;
  uint64_t index;
};

enum class Use : uint8_t { Access, Notify, Wait };

Result<Location> locate(Runtime &rt, Value target, Value index, Use use = Use::Access) {
  CellKind kind = target.is<TypedArray>() ? target.asCell()->kind() : CellKind::Invalid;
  auto reject = [&](std::string_view wanted) {
    std::string shown = target.is<TypedArray>()
                            ? "[object " + std::string(typedArrayName(kind)) + ']'
                            : describeValue(rt, target);
    return throwTypeError(rt, "{} is not {} typed array.", shown, wanted);
  };
  if (use != Use::Access && kind != CellKind::Int32Array && kind != CellKind::BigInt64Array)
    return reject("an int32 or BigInt64");
  if (kind == CellKind::Invalid || kind == CellKind::Uint8ClampedArray ||
      isKindBetween(kind, CellKind::Float32Array, CellKind::Float16Array))
    return reject("an integer");
  Location location{TRY(validateTypedArray(rt, target, "an atomic operation")), 0};
  if (use == Use::Wait && !location.isShared())
    return reject("a shared");
  uint64_t length = location.array->length;
  if ((location.index = TRY(toIndex(rt, index, kBadIndex))) >= length)
    return throwRangeError(rt, kBadIndex);
  return location;
}

template <typename Combine>
Result<Value> modify(Runtime &rt, Value target, Value index, Value value) {
  Location location = TRY(locate(rt, target, index));
  uint64_t operand = TRY(toElementBits(rt, location.array->kind(), value));
  uint64_t old = TRY(location.load(rt));
  location.store(Combine()(old, operand));
  return fromElementBits(rt, location.array->kind(), old);
}

struct Replace {
  uint64_t operator()(uint64_t, uint64_t operand) const { return operand; }
};

/// A pending waitAsync.
struct Waiter : Record {
  TypedArray *array;
  uint64_t index;
  Promise *promise;
  /// Undefined if it waits for ever.
  Value timer;
};

struct Wait {
  Location location;
  /// Whether the element has the value that was named.
  bool isNeeded;
  double milliseconds;
};

Result<Wait> prepareWait(Runtime &rt, CallArgs args) {
  Location location = TRY(locate(rt, args[0], args[1], Use::Wait));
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

#define KILN_ATOMIC_UPDATE(name, Combine)                                                          \
  KILN_METHOD("Atomics", #name, 3)                                                                 \
  Result<Value> atomics_##name(Runtime &rt, Value target, Value index, Value value) {              \
    return modify<Combine>(rt, target, index, value);                                              \
  }

KILN_ATOMIC_UPDATE(add, std::plus<>)
KILN_ATOMIC_UPDATE(sub, std::minus<>)
KILN_ATOMIC_UPDATE(exchange, Replace)

KILN_METHOD("Atomics", "and", 3)
Result<Value> atomicsAnd(Runtime &rt, Value target, Value index, Value value) {
  return modify<std::bit_and<>>(rt, target, index, value);
}

KILN_METHOD("Atomics", "or", 3)
Result<Value> atomicsOr(Runtime &rt, Value target, Value index, Value value) {
  return modify<std::bit_or<>>(rt, target, index, value);
}

KILN_METHOD("Atomics", "xor", 3)
Result<Value> atomicsXor(Runtime &rt, Value target, Value index, Value value) {
  return modify<std::bit_xor<>>(rt, target, index, value);
}

KILN_METHOD("Atomics", "load", 2)
Result<Value> atomicsLoad(Runtime &rt, Value target, Value index) {
  Location location = TRY(locate(rt, target, index));
  return fromElementBits(rt, location.array->kind(), TRY(location.load(rt)));
}

KILN_METHOD("Atomics", "store", 3)
Result<Value> atomicsStore(Runtime &rt, Value target, Value index, Value value) {
  Location location = TRY(locate(rt, target, index));
  CellKind kind = location.array->kind();
  value = isBigIntArrayKind(kind) ? TRY(toBigInt(rt, value))
                                  : Value::number(TRY(toIntegerOrInfinity(rt, value)) + 0.0);
  TRY(location.load(rt));
  location.store(must(toElementBits(rt, kind, value)));
  return value;
}

KILN_METHOD("Atomics", "compareExchange", 4)
Result<Value> atomicsCompareExchange(Runtime &rt, Value target, Value index, Value expectedValue,
                                     Value replacementValue) {
  Location location = TRY(locate(rt, target, index));
  CellKind kind = location.array->kind();
  uint64_t expected = TRY(toElementBits(rt, kind, expectedValue));
  uint64_t replacement = TRY(toElementBits(rt, kind, replacementValue));
  uint64_t old = TRY(location.load(rt));
  if (old == expected)
    location.store(replacement);
  return fromElementBits(rt, kind, old);
}

KILN_METHOD("Atomics", "isLockFree", 1, NoneOnPrimitives)
Result<bool> atomicsIsLockFree(Runtime &rt, Value sizeValue) {
  int64_t size = TRY(toSaturatedInteger(rt, sizeValue));
  return size == 1 || size == 2 || size == 4 || size == 8;
}

KILN_METHOD("Atomics", "pause", 0, None)
void atomicsPause() { __builtin_ia32_pause(); }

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
  Location location = TRY(locate(rt, target, index, Use::Notify));
  int64_t count = TRY(toClampedIndex(rt, countValue, INT32_MAX, INT32_MAX));
  return wake(rt, "ok", [&](Waiter *waiter) {
    return Location{waiter->array, waiter->index}.address() == location.address() && count-- > 0;
  });
}

KILN_TO_STRING_TAG(Atomics, "Atomics")

} // namespace kiln
