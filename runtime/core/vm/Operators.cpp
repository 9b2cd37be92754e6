//===- Operators.cpp - The arithmetic, bitwise and relational operators ---===//

#include "runtime/core/vm/Operators.h"

#include "runtime/core/bigint/SmallBigInt.h"
#include "runtime/core/string/ShortInteger.h"
#include "runtime/core/vm/FastAccess.h"
#include "runtime/core/vm/NumberOperators.h"
#include "runtime/core/vm/Operations.h"

namespace kiln {
namespace {

template <Opcode Op> Result<Value> binaryNumeric(Runtime &rt, Value lhs, Value rhs) {
  if (!lhs.isNumber() || !rhs.isNumber()) [[unlikely]] {
    if (lhs.isBigInt() && rhs.isBigInt())
      if (BigInt *result = small_bigint::tryApply(rt, Op, lhs.as<BigInt>(), rhs.as<BigInt>()))
        return result;
    lhs = TRY(toNumeric(rt, lhs));
    rhs = TRY(toNumeric(rt, rhs));
    if (lhs.isBigInt() || rhs.isBigInt())
      return bigIntOperation(rt, Op, lhs, rhs);
  }
  return applyToNumbers<Op>(lhs.asNumber(), rhs.asNumber()).normalized();
}

template <Opcode Op, typename Apply>
Result<Value> unaryNumeric(Runtime &rt, Value value, Apply apply) {
  value = TRY(toNumeric(rt, value));
  if (value.isBigInt())
    return bigIntOperation(rt, Op, value, Value::undefined());
  return Value::number(apply(value.asNumber()));
}

/// A string is compared with a BigInt as a BigInt; if it is not one, it is unordered.
Result<Value> comparable(Runtime &rt, Value value, Value other) {
  if (!value.isString() || !other.isBigInt())
    return toNumeric(rt, value);
  BigInt *parsed = BigInt::parse(rt, value.asString());
  return parsed ? Value(parsed) : Value::nan();
}

/// ECMA-262 #sec-islessthan. `isWanted` tests a std::partial_ordering.
template <typename Test> Result<Value> compare(Runtime &rt, Value lhs, Value rhs, Test isWanted) {
  if (lhs.isBigInt() && rhs.isBigInt())
    return Value::boolean(isWanted(compareBigInts(lhs.as<BigInt>(), rhs.as<BigInt>())));
  lhs = TRY(toPrimitive(rt, lhs, PreferredType::Number));
  rhs = TRY(toPrimitive(rt, rhs, PreferredType::Number));
  if (lhs.isString() && rhs.isString())
    return Value::boolean(isWanted(compareStrings(rt, lhs.asString(), rhs.asString()) <=> 0));
  Value a = TRY(comparable(rt, lhs, rhs));
  Value b = TRY(comparable(rt, rhs, lhs));
  std::partial_ordering order =
      a.isNumber() && b.isNumber() ? a.asNumber() <=> b.asNumber()
      : b.isNumber()               ? compareBigIntToNumber(rt, a.as<BigInt>(), b.asNumber())
      : a.isNumber()               ? 0 <=> compareBigIntToNumber(rt, b.as<BigInt>(), a.asNumber())
                                   : compareBigInts(a.as<BigInt>(), b.as<BigInt>());
  return Value::boolean(isWanted(order));
}

} // namespace

Result<Value> opAdd(Runtime &rt, Value lhs, Value rhs) {
  if (lhs.isString() && rhs.isString())
    return concatStrings(rt, lhs.asString(), rhs.asString());
  if (lhs.isObject() || rhs.isObject()) [[unlikely]] {
    lhs = TRY(toPrimitive(rt, lhs));
    rhs = TRY(toPrimitive(rt, rhs));
  }
  if (!lhs.isString() && !rhs.isString())
    return binaryNumeric<Opcode::Add>(rt, lhs, rhs);
  String *left = TRY(toString(rt, lhs));
  return concatStrings(rt, left, TRY(toString(rt, rhs)));
}

#define KILN_BINARY(Name)                                                                          \
  Result<Value> op##Name(Runtime &rt, Value lhs, Value rhs) {                                      \
    return binaryNumeric<Opcode::Name>(rt, lhs, rhs);                                              \
  }
KILN_BINARY(Sub)
KILN_BINARY(Mul)
KILN_BINARY(Div)
KILN_BINARY(Mod)
KILN_BINARY(Pow)
KILN_BINARY(BitAnd)
KILN_BINARY(BitOr)
KILN_BINARY(BitXor)
KILN_BINARY(Shl)
KILN_BINARY(Sar)
KILN_BINARY(Shr)
#undef KILN_BINARY

Result<Value> opLooseEqual(Runtime &rt, Value lhs, Value rhs) {
  return Value::boolean(TRY(looseEquals(rt, lhs, rhs)));
}

Result<Value> opLess(Runtime &rt, Value lhs, Value rhs) {
  return compare(rt, lhs, rhs, [](std::partial_ordering order) { return order < 0; });
}

Result<Value> opLessEqual(Runtime &rt, Value lhs, Value rhs) {
  return compare(rt, lhs, rhs, [](std::partial_ordering order) { return order <= 0; });
}

Result<Value> opGreater(Runtime &rt, Value lhs, Value rhs) {
  return compare(rt, lhs, rhs, [](std::partial_ordering order) { return order > 0; });
}

Result<Value> opGreaterEqual(Runtime &rt, Value lhs, Value rhs) {
  return compare(rt, lhs, rhs, [](std::partial_ordering order) { return order >= 0; });
}

Result<Value> opInstanceOf(Runtime &rt, Value lhs, Value rhs) {
  if (Object *prototype =
          rhs.is<Function>() ? instancePrototypeOf(rt, rhs.as<Function>()) : nullptr)
    if (std::optional<bool> found =
            lhs.isObject() ? inheritsFrom(rt, lhs.asObject(), prototype) : false)
      return Value::boolean(*found);
  if (!rhs.isObject())
    return throwTypeError(rt, "Right-hand side of 'instanceof' is not an object");
  Value method = TRY(getMethod(rt, rhs, symbols::hasInstance));
  if (method.isUndefined() && !rhs.isCallable())
    return throwTypeError(rt, "Right-hand side of 'instanceof' is not callable");
  if (method.isUndefined() || method == rt.realm->value(RealmValue::HasInstance))
    return Value::boolean(TRY(ordinaryHasInstance(rt, rhs, lhs)));
  return Value::boolean(toBoolean(TRY(call(rt, method, rhs, {lhs}))));
}

Result<Value> opHasProperty(Runtime &rt, Value lhs, Value rhs) {
  if (!rhs.isObject())
    return throwTypeError(rt, "Cannot use 'in' operator to search for '{}' in {}", lhs, rhs);
  PropertyKey key = TRY(toPropertyKey(rt, lhs));
  return Value::boolean(TRY(key.isIndex() ? rhs.asObject()->hasIndex(rt, key.asIndex())
                                          : hasNamedProperty(rt, rhs.asObject(), key)));
}

Result<Value> opNegate(Runtime &rt, Value value) {
  return unaryNumeric<Opcode::Negate>(rt, value, [](double number) { return -number; });
}

Result<Value> opBitNot(Runtime &rt, Value value) {
  return unaryNumeric<Opcode::BitNot>(rt, value,
                                      [](double number) { return ~doubleToInt32(number); });
}

Result<Value> opIncrement(Runtime &rt, Value value) {
  return unaryNumeric<Opcode::Increment>(rt, value, [](double number) { return number + 1; });
}

Result<Value> opDecrement(Runtime &rt, Value value) {
  return unaryNumeric<Opcode::Decrement>(rt, value, [](double number) { return number - 1; });
}

Result<Value> opToNumber(Runtime &rt, Value value) {
  if (value.isString() && value.asString()->isFlat())
    if (int32_t integer = shortIntegerOf(value.asString()); integer >= 0)
      return Value::int32(integer);
  return Value::number(TRY(toNumber(rt, value)));
}

Result<Value> opToNumeric(Runtime &rt, Value value) { return toNumeric(rt, value); }
Result<Value> opToString(Runtime &rt, Value value) { return toString(rt, value); }
Result<Value> opToObject(Runtime &rt, Value value) { return toObject(rt, value); }

Result<Value> opToPropertyKey(Runtime &rt, Value value) {
  value = TRY(toPrimitive(rt, value, PreferredType::String));
  return value.isNumber() || value.isSymbol() ? Result<Value>(value) : toString(rt, value);
}

Result<Value> opConcat(Runtime &rt, const Value *parts, uint32_t count) {
  return concatStrings(rt, {parts, count});
}

Value opTypeOf(Value value) { return typeNameString(typeOf(value)); }

Value opCoerceThis(Runtime &rt, Value value) {
  return value.isNullish() ? rt.realm->globalObject() : must(toObject(rt, value));
}

} // namespace kiln
