//===- Atomics.cpp - The Atomics object -----------------------------------===//
//
// A program has one thread, so plain loads and stores are atomic. Waiting needs the
// event loop, and is in runtime/node/AtomicsWaiting.cpp.
//
//===----------------------------------------------------------------------===//

#include "runtime/builtins/binary/AtomicLocation.h"
#include "runtime/core/bigint/BigInt.h"

#include <functional>

namespace kiln {
namespace {

template <typename Combine>
Result<Value> modify(Runtime &rt, Value target, Value index, Value value) {
  AtomicLocation location = TRY(locateAtomic(rt, target, index));
  uint64_t operand = TRY(toElementBits(rt, location.array->kind(), value));
  uint64_t old = TRY(location.load(rt));
  location.store(Combine()(old, operand));
  return fromElementBits(rt, location.array->kind(), old);
}

struct Replace {
  uint64_t operator()(uint64_t, uint64_t operand) const { return operand; }
};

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
  AtomicLocation location = TRY(locateAtomic(rt, target, index));
  return fromElementBits(rt, location.array->kind(), TRY(location.load(rt)));
}

KILN_METHOD("Atomics", "store", 3)
Result<Value> atomicsStore(Runtime &rt, Value target, Value index, Value value) {
  AtomicLocation location = TRY(locateAtomic(rt, target, index));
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
  AtomicLocation location = TRY(locateAtomic(rt, target, index));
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

KILN_TO_STRING_TAG(Atomics, "Atomics")

} // namespace kiln
