//===- AtomicLocation.cpp - The element that an atomic operation names ----===//

#include "runtime/builtins/binary/AtomicLocation.h"

namespace kiln {
namespace {

constexpr std::string_view kBadIndex = "Invalid atomic access index";

} // namespace

Result<uint64_t> AtomicLocation::load(Runtime &rt) const {
  TRY(validateTypedArray(rt, array, "an atomic operation"));
  if (index >= array->length)
    return throwRangeError(rt, kBadIndex);
  uint64_t bits = 0;
  std::memcpy(&bits, address(), array->elementSize());
  return bits;
}

Result<AtomicLocation> locateAtomic(Runtime &rt, Value target, Value index, AtomicUse use) {
  CellKind kind = target.is<TypedArray>() ? target.asCell()->kind() : CellKind::Invalid;
  auto reject = [&](std::string_view wanted) {
    std::string shown = target.is<TypedArray>()
                            ? "[object " + std::string(typedArrayName(kind)) + ']'
                            : describeValue(rt, target);
    return throwTypeError(rt, "{} is not {} typed array.", shown, wanted);
  };
  if (use != AtomicUse::Access && kind != CellKind::Int32Array && kind != CellKind::BigInt64Array)
    return reject("an int32 or BigInt64");
  if (kind == CellKind::Invalid || kind == CellKind::Uint8ClampedArray ||
      isKindBetween(kind, CellKind::Float32Array, CellKind::Float16Array))
    return reject("an integer");
  AtomicLocation location{TRY(validateTypedArray(rt, target, "an atomic operation")), 0};
  if (use == AtomicUse::Wait && !location.isShared())
    return reject("a shared");
  uint64_t length = location.array->length;
  if ((location.index = TRY(toIndex(rt, index, kBadIndex))) >= length)
    return throwRangeError(rt, kBadIndex);
  return location;
}

} // namespace kiln
