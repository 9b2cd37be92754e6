//===- ObjectPrototype.cpp - The methods of Object.prototype --------------===//

#include "runtime/builtins/core/Core.h"
#include "runtime/core/object/PrimitiveWrapper.h"

#include <utility>

namespace kiln {
namespace {

std::string_view builtinTag(Object *object) {
  if (isCallableKind(object->kind()))
    return "[object Function]";
  switch (object->kind()) {
  case CellKind::Arguments:
  case CellKind::MappedArguments:
    return "[object Arguments]";
  case CellKind::Error:
    return "[object Error]";
  case CellKind::Date:
    return "[object Date]";
  case CellKind::RegExp:
    return "[object RegExp]";
  case CellKind::PrimitiveWrapper: {
    Value primitive = object->as<PrimitiveWrapper>()->primitive;
    if (primitive.isBoolean())
      return "[object Boolean]";
    if (primitive.isNumber())
      return "[object Number]";
    return primitive.isString() ? "[object String]" : "[object Object]";
  }
  default:
    return "[object Object]";
  }
}

using AccessorHalf = Value PropertyDescriptor::*;

Result<void> defineAccessorHalf(Runtime &rt, Value self, Value name, Value function,
                                AccessorHalf half, std::string_view method) {
  Object *object = TRY(toTarget(rt, self));
  if (!function.isCallable())
    return throwTypeError(rt, "Object.prototype.{}: Expecting function", method);
  auto change = PropertyDescriptor::accessor(Value::empty(), Value::empty(), attribute::kPlain);
  change.*half = function;
  return object->defineOrThrow(rt, TRY(toPropertyKey(rt, name)), change);
}

Result<Value> lookUpAccessorHalf(Runtime &rt, Value self, Value name, AccessorHalf half) {
  Value holder = TRY(toTarget(rt, self));
  PropertyKey key = TRY(toPropertyKey(rt, name));
  for (; !holder.isNull(); holder = TRY(holder.asObject()->getPrototypeOf(rt))) {
    PropertyDescriptor descriptor;
    if (TRY(holder.asObject()->getOwnProperty(rt, key, descriptor)))
      return descriptor.isAccessor() ? descriptor.*half : Value::undefined();
  }
  return Value::undefined();
}

} // namespace

KILN_METHOD("Object.prototype", "__defineGetter__", 2)
Result<void> objectDefineGetter(Runtime &rt, This self, Value name, Value getter) {
  return defineAccessorHalf(rt, self, name, getter, &PropertyDescriptor::getter,
                            "__defineGetter__");
}

KILN_METHOD("Object.prototype", "__defineSetter__", 2)
Result<void> objectDefineSetter(Runtime &rt, This self, Value name, Value setter) {
  return defineAccessorHalf(rt, self, name, setter, &PropertyDescriptor::setter,
                            "__defineSetter__");
}

KILN_METHOD("Object.prototype", "hasOwnProperty", 1)
Result<bool> objectHasOwnProperty(Runtime &rt, This self, Value name) {
  PropertyKey key = TRY(toPropertyKey(rt, name));
  return TRY(toTarget(rt, self))->hasOwnProperty(rt, key);
}

KILN_METHOD("Object.prototype", "__lookupGetter__", 1)
Result<Value> objectLookUpGetter(Runtime &rt, This self, Value name) {
  return lookUpAccessorHalf(rt, self, name, &PropertyDescriptor::getter);
}

KILN_METHOD("Object.prototype", "__lookupSetter__", 1)
Result<Value> objectLookUpSetter(Runtime &rt, This self, Value name) {
  return lookUpAccessorHalf(rt, self, name, &PropertyDescriptor::setter);
}

KILN_METHOD("Object.prototype", "isPrototypeOf", 1)
Result<bool> objectIsPrototypeOf(Runtime &rt, This self, Value value) {
  if (!value.isObject())
    return false;
  Value wanted = TRY(toTarget(rt, self));
  do
    value = TRY(value.asObject()->getPrototypeOf(rt));
  while (value != wanted && !value.isNull());
  return value == wanted;
}

KILN_METHOD("Object.prototype", "propertyIsEnumerable", 1)
Result<bool> objectPropertyIsEnumerable(Runtime &rt, This self, Value name) {
  PropertyKey key = TRY(toPropertyKey(rt, name));
  PropertyDescriptor descriptor;
  return TRY(TRY(toTarget(rt, self))->getOwnProperty(rt, key, descriptor)) &&
         descriptor.isEnumerable();
}

KILN_METHOD("Object.prototype", "toString", 0)
Result<String *> objectToString(Runtime &rt, This self) {
  if (self.isNullish())
    return atomizeStatic(rt, self.isNull() ? "[object Null]" : "[object Undefined]");
  Object *object = TRY(toObject(rt, self));
  std::string_view usual = TRY(isArray(rt, object)) ? "[object Array]" : builtinTag(object);
  Value tag = TRY(object->get(rt, symbols::toStringTag));
  if (!tag.isString()) {
    // By the address of the literal. gc-safe: permanent.
    static std::array<std::pair<const char *, String *>, 31> known;
    auto &[literal, atom] = known[reinterpret_cast<uintptr_t>(usual.data()) % known.size()];
    if (std::exchange(literal, usual.data()) != usual.data())
      atom = atomizeStatic(rt, usual);
    return atom;
  }
  Value parts[] = {atomizeStatic(rt, "[object "), tag, characterString(']')};
  return concatStrings(rt, parts);
}

KILN_METHOD("Object.prototype", "valueOf", 0, Receiver, None)
Result<Object *> objectValueOf(Runtime &rt, This self) { return toTarget(rt, self); }

KILN_GETTER("Object.prototype", "__proto__")
Result<Value> objectGetProto(Runtime &rt, This self) { return objectGetPrototypeOf(rt, self); }

KILN_SETTER("Object.prototype", "__proto__")
Result<void> objectSetProto(Runtime &rt, This self, Value prototype) {
  if (self.isNullish())
    return throwTypeError(rt, "set Object.prototype.__proto__ called on null or undefined");
  if (!self.isObject() || !(prototype.isObject() || prototype.isNull()))
    return {};
  return setPrototypeOrThrow(rt, self.asObject(), prototype);
}

KILN_METHOD("Object.prototype", "toLocaleString", 0, String)
Result<Value> objectToLocaleString(Runtime &rt, This self) {
  if (self.isNullish())
    return throwTypeError(rt, "Object.prototype.toLocaleString called on null or undefined");
  return invoke(rt, self, names::toString);
}

} // namespace kiln
