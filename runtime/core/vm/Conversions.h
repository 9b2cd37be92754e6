//===- Conversions.h - Type conversion and comparison ---------------------===//
//
// The abstract operations of ECMA-262 #sec-type-conversion and
// #sec-testing-and-comparison-operations, under their names there.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "frontend/bytecode/Instruction.h"
#include "runtime/core/string/Atoms.h"
#include "runtime/core/value/NumberConversion.h"

namespace kiln {

enum class PreferredType : uint8_t { Default, Number, String };

bool toBooleanSlow(Value value);
Result<double> toNumberSlow(Runtime &rt, Value value);
Result<String *> toStringSlow(Runtime &rt, Value value);
Result<Object *> toObjectSlow(Runtime &rt, Value value);
bool strictEqualsSlow(Runtime &rt, Value a, Value b);

inline bool toBoolean(Value value) {
  if (value.isBoolean()) [[likely]]
    return value.asBoolean();
  if (value.isInt32())
    return value.asInt32() != 0;
  if (value.isNullish())
    return false;
  return value.isObject() || toBooleanSlow(value);
}
inline Result<double> toNumber(Runtime &rt, Value value) {
  return value.isNumber() ? value.asNumber() : toNumberSlow(rt, value);
}
inline Result<int32_t> toInt32(Runtime &rt, Value value) {
  return value.isInt32() ? value.asInt32() : doubleToInt32(TRY(toNumber(rt, value)));
}
inline Result<uint32_t> toUint32(Runtime &rt, Value value) {
  return static_cast<uint32_t>(TRY(toInt32(rt, value)));
}
/// The result may be a rope.
inline Result<String *> toString(Runtime &rt, Value value) {
  return value.isString() ? value.asString() : toStringSlow(rt, value);
}
inline Result<String *> toFlatString(Runtime &rt, Value value) {
  return TRY(toString(rt, value))->flatten(rt);
}
inline Result<Object *> toObject(Runtime &rt, Value value) {
  return value.isObject() ? value.asObject() : toObjectSlow(rt, value);
}
Result<Value> toPrimitive(Runtime &rt, Value value, PreferredType type = PreferredType::Default);
Result<Value> ordinaryToPrimitive(Runtime &rt, Object *object, PreferredType type);
Result<Value> toNumeric(Runtime &rt, Value value);
Result<double> toIntegerOrInfinity(Runtime &rt, Value value);
Result<uint64_t> toLength(Runtime &rt, Value value);
/// The RangeError is `message`, with the value in place of a `{}`.
Result<uint64_t> toIndex(Runtime &rt, Value value, std::string_view message);
Result<PropertyKey> toPropertyKeySlow(Runtime &rt, Value value);
inline Result<PropertyKey> toPropertyKey(Runtime &rt, Value value) {
  if (value.isInt32() && value.asInt32() >= 0)
    return PropertyKey::fromIndex(value.asInt32());
  if (value.isString() && (value.asString()->flags() & String::kName))
    return PropertyKey::fromName(value);
  return toPropertyKeySlow(rt, value);
}
/// "Symbol(description)".
String *symbolDescriptiveString(Runtime &rt, Symbol *symbol);

inline bool strictEquals(Runtime &rt, Value a, Value b) {
  if (a.isNumber() && b.isNumber())
    return a.isInt32() && b.isInt32() ? a == b : a.asNumber() == b.asNumber();
  if (a == b)
    return true;
  return a.isCell() && b.isCell() && !a.isObject() && strictEqualsSlow(rt, a, b);
}
bool sameValue(Runtime &rt, Value a, Value b);
bool sameValueZero(Runtime &rt, Value a, Value b);
Result<bool> looseEquals(Runtime &rt, Value a, Value b);

TypeName typeOf(Value value);
String *typeNameString(TypeName type);

} // namespace kiln
