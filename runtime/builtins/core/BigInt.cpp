//===- BigInt.cpp - The BigInt constructor and its prototype --------------===//

#include "runtime/core/bigint/BigInt.h"

#include "runtime/builtins/Builtin.h"
#include "runtime/core/object/PrimitiveWrapper.h"

#include <cmath>

namespace kiln {
namespace {

Result<BigInt *> thisBigInt(Runtime &rt, Value self, std::string_view method) {
  Value value = self.is<PrimitiveWrapper>() ? self.as<PrimitiveWrapper>()->primitive : self;
  if (!value.isBigInt())
    return throwTypeError(rt, "BigInt.prototype.{} requires that 'this' be a BigInt", method);
  return value.as<BigInt>();
}

Result<Value> truncate(Runtime &rt, Value bits, Value value, bool isSigned) {
  uint64_t bitCount =
      bits.isInt32() && bits.asInt32() >= 0
          ? bits.asInt32()
          : TRY(toIndex(rt, bits, "Invalid value: not (convertible to) a safe integer"));
  return truncateBigInt(rt, TRY(toBigInt(rt, value)), bitCount, isSigned);
}

} // namespace

KILN_CONSTRUCTOR("BigInt", 1, BigInt)
Result<Value> constructBigInt(Runtime &rt, NewTarget newTarget, Value value) {
  if (!newTarget.isUndefined())
    return throwTypeError(rt, "BigInt is not a constructor");
  if (value.isInt32())
    return BigInt::fromInteger(rt, value.asInt32());
  value = TRY(toPrimitive(rt, value, PreferredType::Number));
  if (!value.isNumber())
    return toBigInt(rt, value);
  double number = value.asNumber();
  if (!std::isfinite(number) || number != std::trunc(number))
    return throwRangeError(
        rt, "The number {} cannot be converted to a BigInt because it is not an integer", value);
  return BigInt::fromDouble(rt, number);
}

KILN_METHOD("BigInt", "asIntN", 2, BigInt)
Result<Value> bigIntAsIntN(Runtime &rt, Value bits, Value value) {
  return truncate(rt, bits, value, /*isSigned=*/true);
}

KILN_METHOD("BigInt", "asUintN", 2, BigInt)
Result<Value> bigIntAsUintN(Runtime &rt, Value bits, Value value) {
  return truncate(rt, bits, value, /*isSigned=*/false);
}

KILN_METHOD("BigInt.prototype", "toString", 0)
Result<String *> bigIntPrototypeToString(Runtime &rt, This self, Value radixValue) {
  BigInt *value = TRY(thisBigInt(rt, self, "toString"));
  double radix = radixValue.isUndefined() ? 10 : TRY(toIntegerOrInfinity(rt, radixValue));
  if (radix < 2 || radix > 36)
    return throwRangeError(rt, "toString() radix must be between 2 and 36");
  return value->toString(rt, static_cast<int>(radix));
}

KILN_METHOD("BigInt.prototype", "valueOf", 0, BigInt)
Result<Value> bigIntValueOf(Runtime &rt, This self) { return thisBigInt(rt, self, "valueOf"); }

KILN_TO_STRING_TAG(BigIntPrototype, "BigInt")

} // namespace kiln
