//===- PrimitiveWrapper.cpp - The objects that wrap primitives ------------===//

#include "runtime/core/object/PrimitiveWrapper.h"

#include "runtime/core/gc/Tracer.h"

namespace kiln {
namespace {

// ECMA-262 #sec-string-exotic-objects

/// Null if it wraps something else.
String *wrappedString(Object *object) {
  Value primitive = object->as<PrimitiveWrapper>()->primitive;
  return primitive.isString() ? primitive.asString() : nullptr;
}

bool interceptsString(Runtime &, Object *object, PropertyKey key) {
  // Wrappers of all types share their layouts, so `length` must not depend on the type.
  String *string = wrappedString(object);
  return key == names::length || (string && key.isIndex() && key.asIndex() < string->length);
}

Result<bool> getOwnOfString(Runtime &rt, Object *object, PropertyKey key,
                            PropertyDescriptor &descriptor) {
  String *string = wrappedString(object);
  if (!string)
    return object->ordinaryGetOwnProperty(rt, key, descriptor);
  descriptor =
      key.isIndex()
          ? PropertyDescriptor::data(substring(rt, string, key.asIndex(), key.asIndex() + 1),
                                     attribute::kEnumerable)
          : PropertyDescriptor::data(Value::integer(string->length), attribute::kNone);
  return true;
}

Result<bool> defineOnString(Runtime &rt, Object *object, PropertyKey key,
                            const PropertyDescriptor &change) {
  if (!wrappedString(object))
    return object->ordinaryDefineOwnProperty(rt, key, change);
  PropertyDescriptor current;
  must(getOwnOfString(rt, object, key, current));
  return isCompatibleDescriptor(rt, change, current);
}

Result<bool> deleteFromString(Runtime &rt, Object *object, PropertyKey key) {
  return !wrappedString(object) && object->ordinaryDeleteProperty(rt, key);
}

Result<void> ownKeysOfString(Runtime &rt, Object *object, KeyList &keys) {
  String *string = wrappedString(object);
  for (uint32_t i = 0; string && i < string->length; ++i)
    keys.push_back(PropertyKey::fromIndex(i));
  auto start = static_cast<ptrdiff_t>(keys.size());
  object->ordinaryOwnKeys(rt, keys);
  if (string)
    keys.insert(std::ranges::find_if_not(keys.begin() + start, keys.end(), &PropertyKey::isIndex),
                names::length);
  return {};
}

} // namespace

constinit const ObjectHooks kPrimitiveWrapperHooks{.intercepts = interceptsString,
                                                   .getOwnProperty = getOwnOfString,
                                                   .defineOwnProperty = defineOnString,
                                                   .deleteProperty = deleteFromString,
                                                   .ownKeys = ownKeysOfString};

PrimitiveWrapper *PrimitiveWrapper::create(Runtime &rt, Value primitive, Object *prototype) {
  auto *wrapper = createObject<PrimitiveWrapper>(
      rt, prototype ? prototype : prototypeOfPrimitive(rt, primitive));
  wrapper->primitive = primitive;
  return wrapper;
}

Object *prototypeOfPrimitive(Runtime &rt, Value primitive) {
  return rt.intrinsic(primitive.isString()    ? IntrinsicId::StringPrototype
                      : primitive.isNumber()  ? IntrinsicId::NumberPrototype
                      : primitive.isBoolean() ? IntrinsicId::BooleanPrototype
                      : primitive.isSymbol()  ? IntrinsicId::SymbolPrototype
                                              : IntrinsicId::BigIntPrototype);
}

void tracePrimitiveWrapper(Tracer &tracer, Cell *cell) {
  tracer.visit(cell->as<PrimitiveWrapper>()->primitive);
}

} // namespace kiln
