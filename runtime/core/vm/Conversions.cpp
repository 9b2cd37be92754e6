//===- Conversions.cpp - Type conversion and comparison -------------------===//

#include "runtime/core/bigint/BigInt.h"
#include "runtime/core/object/PrimitiveWrapper.h"
#include "runtime/core/vm/Operations.h"
#include "runtime/core/vm/Truthiness.h"

#include <cmath>

namespace kiln {

bool toBooleanSlow(Value value) { return truthOf(value); }

Result<double> toNumberSlow(Runtime &rt, Value value) {
  if (value.isString())
    return stringToNumber(rt, value.asString());
  if (value.isObject())
    return toNumber(rt, TRY(toPrimitive(rt, value, PreferredType::Number)));
  if (value.isCell())
    return throwTypeError(rt, "Cannot convert a {} value to a number",
                          value.isSymbol() ? "Symbol" : "BigInt");
  if (value.isUndefined())
    return Value::nan().asDouble();
  return value.isTrue() ? 1.0 : 0.0;
}

Result<String *> toStringSlow(Runtime &rt, Value value) {
  if (value.isInt32())
    return int32ToString(rt, value.asInt32());
  if (value.isNumber())
    return numberToString(rt, value.asDouble());
  if (value.isObject())
    return toString(rt, TRY(toPrimitive(rt, value, PreferredType::String)));
  if (value.isBigInt())
    return bigIntToString(rt, value);
  if (value.isSymbol())
    return throwTypeError(rt, "Cannot convert a Symbol value to a string");
  if (value.isBoolean())
    return (value.asBoolean() ? names::true_ : names::false_).string();
  return (value.isNull() ? names::null : names::undefined).string();
}

Result<Object *> toObjectSlow(Runtime &rt, Value value) {
  if (value.isNullish())
    return throwTypeError(rt, "Cannot convert undefined or null to object");
  return PrimitiveWrapper::create(rt, value);
}

Result<Value> toPrimitive(Runtime &rt, Value value, PreferredType type) {
  if (!value.isObject())
    return value;
  Value method = TRY(getMethod(rt, value, symbols::toPrimitive));
  if (method.isUndefined())
    return ordinaryToPrimitive(rt, value.asObject(), type);
  constexpr StaticName kHints[] = {names::default_, names::number, names::string};
  Value result = TRY(call(rt, method, value, {kHints[static_cast<int>(type)].string()}));
  if (result.isObject())
    return throwTypeError(rt, "Cannot convert object to primitive value");
  return result;
}

Result<Value> ordinaryToPrimitive(Runtime &rt, Object *object, PreferredType type) {
  std::array<PropertyKey, 2> keys{names::valueOf, names::toString};
  if (type == PreferredType::String)
    std::swap(keys[0], keys[1]);
  for (PropertyKey key : keys) {
    Value method = TRY(object->get(rt, key));
    if (!method.isCallable())
      continue;
    if (Value result = TRY(call(rt, method, object)); !result.isObject())
      return result;
  }
  return throwTypeError(rt, "Cannot convert object to primitive value");
}

Result<Value> toNumeric(Runtime &rt, Value value) {
  value = TRY(toPrimitive(rt, value, PreferredType::Number));
  return value.isNumber() || value.isBigInt() ? value : Value::number(TRY(toNumberSlow(rt, value)));
}

Result<double> toIntegerOrInfinity(Runtime &rt, Value value) {
  double number = TRY(toNumber(rt, value));
  // Adding zero turns -0 into 0.
  return std::isnan(number) ? 0.0 : std::trunc(number) + 0.0;
}

Result<uint64_t> toLength(Runtime &rt, Value value) {
  if (value.isInt32())
    return std::max(value.asInt32(), 0);
  return static_cast<uint64_t>(
      std::clamp<double>(TRY(toIntegerOrInfinity(rt, value)), 0, kMaxSafeInteger));
}

Result<uint64_t> toIndex(Runtime &rt, Value value, std::string_view message) {
  double index = TRY(toIntegerOrInfinity(rt, value));
  if (index < 0 || index > kMaxSafeInteger)
    return throwRangeError(rt, message, value);
  return static_cast<uint64_t>(index);
}

Result<PropertyKey> toPropertyKeySlow(Runtime &rt, Value value) {
  if (value.isString())
    return keyFromString(rt, value.asString());
  if (value.isSymbol())
    return PropertyKey(value.asSymbol());
  if (value.isObject())
    return toPropertyKey(rt, TRY(toPrimitive(rt, value, PreferredType::String)));
  if (value.isDouble()) {
    double number = value.asDouble();
    if (number >= 0 && number <= PropertyKey::kMaxIndex && number == std::trunc(number))
      return PropertyKey::fromIndex(static_cast<uint32_t>(number));
  }
  return keyFromString(rt, TRY(toStringSlow(rt, value)));
}

String *symbolDescriptiveString(Runtime &rt, Symbol *symbol) {
  String *description = symbol->description ? symbol->description : String::empty();
  constexpr uint32_t kMaxDescription = String::kMaxLength - sizeof("Symbol()");
  Value parts[] = {atomize(rt, "Symbol("),
                   substring(rt, description, 0, std::min(description->length, kMaxDescription)),
                   characterString(')')};
  return must(concatStrings(rt, parts));
}

bool strictEqualsSlow(Runtime &rt, Value a, Value b) {
  if (a.isString())
    return b.isString() && equalStrings(rt, a.asString(), b.asString());
  return a.isBigInt() && b.isBigInt() && compareBigInts(a.as<BigInt>(), b.as<BigInt>()) == 0;
}

bool sameValueZero(Runtime &rt, Value a, Value b) {
  return strictEquals(rt, a, b) ||
         (a.isDouble() && b.isDouble() && std::isnan(a.asDouble()) && std::isnan(b.asDouble()));
}

bool sameValue(Runtime &rt, Value a, Value b) {
  if (a.isNumber() && b.isNumber() && a.asNumber() == 0 && b.asNumber() == 0)
    return std::signbit(a.asNumber()) == std::signbit(b.asNumber());
  return sameValueZero(rt, a, b);
}

Result<bool> looseEquals(Runtime &rt, Value a, Value b) {
  if (a.isNullish() || b.isNullish())
    return a.isNullish() && b.isNullish();
  if (a.isObject() && b.isObject())
    return a == b;
  if (a.isObject() || b.isObject())
    return looseEquals(rt, TRY(toPrimitive(rt, a)), TRY(toPrimitive(rt, b)));
  if (a.isSymbol() || b.isSymbol() || typeOf(a) == typeOf(b))
    return strictEquals(rt, a, b);
  if (b.isBigInt())
    std::swap(a, b);
  if (!a.isBigInt())
    return must(toNumber(rt, a)) == must(toNumber(rt, b));
  if (!b.isString())
    return compareBigIntToNumber(rt, a.as<BigInt>(), must(toNumber(rt, b))) == 0;
  BigInt *parsed = BigInt::parse(rt, b.asString());
  return parsed && compareBigInts(a.as<BigInt>(), parsed) == 0;
}

TypeName typeOf(Value value) {
  if (value.isNumber())
    return TypeName::Number;
  if (!value.isCell())
    return value.isBoolean() ? TypeName::Boolean
           : value.isNull()  ? TypeName::Object
                             : TypeName::Undefined;
  if (value.isObject())
    return value.isCallable() ? TypeName::Function : TypeName::Object;
  return value.isString()   ? TypeName::String
         : value.isSymbol() ? TypeName::Symbol
                            : TypeName::BigInt;
}

String *typeNameString(TypeName type) {
  static constexpr StaticName kNames[] = {names::undefined, names::object,  names::boolean,
                                          names::number,    names::string,  names::symbol,
                                          names::bigint,    names::function};
  return kNames[static_cast<int>(type)].string();
}

} // namespace kiln
