//===- Reflect.cpp - The Reflect object -----------------------------------===//

#include "runtime/builtins/Builtin.h"
#include "runtime/builtins/ShortLists.h"
#include "runtime/core/vm/FastAccess.h"

namespace kiln {

KILN_METHOD("Reflect", "defineProperty", 3)
Result<bool> reflectDefineProperty(Runtime &rt, Value target, Value name, Value attributes) {
  Object *object = TRY(requireObject(rt, target, "Reflect.defineProperty"));
  PropertyKey key = TRY(toPropertyKey(rt, name));
  PropertyDescriptor change;
  TRY(toPropertyDescriptor(rt, attributes, change));
  return object->defineOwnProperty(rt, key, change);
}

KILN_METHOD("Reflect", "deleteProperty", 2)
Result<bool> reflectDeleteProperty(Runtime &rt, Value target, Value name) {
  Object *object = TRY(requireObject(rt, target, "Reflect.deleteProperty"));
  return object->deleteProperty(rt, TRY(toPropertyKey(rt, name)));
}

KILN_METHOD("Reflect", "apply", 3)
Result<Value> reflectApply(Runtime &rt, Value target, Value receiver, Value list) {
  TRY(requireCallable(rt, target));
  if (!list.isObject())
    return throwTypeError(rt, "CreateListFromArrayLike called on non-object");
  return callWithArrayLike(rt, target, receiver, list);
}

KILN_METHOD("Reflect", "construct", 2)
Result<Object *> reflectConstruct(Runtime &rt, CallArgs args) {
  Value newTarget = args.size() > 2 ? args[2] : args[0];
  for (Value constructor : {args[0], newTarget})
    if (!isConstructor(constructor))
      return throwNotConstructor(rt, constructor);
  RootedVector<Value> list(rt);
  TRY(createListFromArrayLike(rt, args[1], list));
  return construct(rt, args[0], list, newTarget);
}

KILN_METHOD("Reflect", "get", 2)
Result<Value> reflectGet(Runtime &rt, CallArgs args) {
  Object *object = TRY(requireObject(rt, args[0], "Reflect.get"));
  PropertyKey key = TRY(toPropertyKey(rt, args[1]));
  // Only a getter or a hook can tell which object is the receiver.
  Value value = getPropertyPure(rt, object, key);
  return value.isEmpty() ? object->get(rt, key, args.size() > 2 ? args[2] : args[0]) : value;
}

KILN_METHOD("Reflect", "getOwnPropertyDescriptor", 2)
Result<Value> reflectGetOwnPropertyDescriptor(Runtime &rt, Value target, Value name) {
  Object *object = TRY(requireObject(rt, target, "Reflect.getOwnPropertyDescriptor"));
  PropertyDescriptor descriptor;
  if (!TRY(object->getOwnProperty(rt, TRY(toPropertyKey(rt, name)), descriptor)))
    return Value::undefined();
  return fromPropertyDescriptor(rt, descriptor);
}

KILN_METHOD("Reflect", "getPrototypeOf", 1)
Result<Value> reflectGetPrototypeOf(Runtime &rt, Value target) {
  return TRY(requireObject(rt, target, "Reflect.getPrototypeOf"))->getPrototypeOf(rt);
}

KILN_METHOD("Reflect", "has", 2)
Result<bool> reflectHas(Runtime &rt, Value target, Value name) {
  Object *object = TRY(requireObject(rt, target, "Reflect.has"));
  PropertyKey key = TRY(toPropertyKey(rt, name));
  return key.isIndex() ? object->hasProperty(rt, key) : hasNamedProperty(rt, object, key);
}

KILN_METHOD("Reflect", "isExtensible", 1)
Result<bool> reflectIsExtensible(Runtime &rt, Value target) {
  return TRY(requireObject(rt, target, "Reflect.isExtensible"))->isExtensible(rt);
}

KILN_METHOD("Reflect", "ownKeys", 1)
Result<Array *> reflectOwnKeys(Runtime &rt, Value target) {
  if (target.hasKind(CellKind::Object) && target.asObject()->layout(rt).isPlain) {
    Object *plain = target.asObject();
    ValueArray *known = plain->storage ? nullptr : plain->layout(rt).enumerableKeys;
    return createShortList(rt, (known ? known : TRY(enumerableOwnKeys(rt, plain)))->values());
  }
  Object *object = TRY(requireObject(rt, target, "Reflect.ownKeys"));
  KeyList keys(rt);
  TRY(object->ownKeys(rt, keys));
  Array *result = Array::create(rt, keys.size(), CellKind::ArrayAny);
  for (PropertyKey key : keys)
    result->push(rt, keyToValue(rt, key));
  return result;
}

KILN_METHOD("Reflect", "preventExtensions", 1)
Result<bool> reflectPreventExtensions(Runtime &rt, Value target) {
  return TRY(requireObject(rt, target, "Reflect.preventExtensions"))->preventExtensions(rt);
}

KILN_METHOD("Reflect", "set", 3)
Result<bool> reflectSet(Runtime &rt, CallArgs args) {
  Object *object = TRY(requireObject(rt, args[0], "Reflect.set"));
  return object->set(rt, TRY(toPropertyKey(rt, args[1])), args[2],
                     args.size() > 3 ? args[3] : args[0]);
}

KILN_METHOD("Reflect", "setPrototypeOf", 2)
Result<bool> reflectSetPrototypeOf(Runtime &rt, Value target, Value prototype) {
  Object *object = TRY(requireObject(rt, target, "Reflect.setPrototypeOf"));
  if (!prototype.isObject() && !prototype.isNull())
    return throwTypeError(rt, "Object prototype may only be an Object or null: {}", prototype);
  return object->setPrototypeOf(rt, prototype.isNull() ? nullptr : prototype.asObject());
}

KILN_TO_STRING_TAG(Reflect, "Reflect")

} // namespace kiln
