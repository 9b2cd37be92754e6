//===- Object.cpp - The Object constructor and its functions --------------===//

#include "runtime/builtins/ShortLists.h"
#include "runtime/builtins/core/Core.h"
#include "runtime/core/object/Proxy.h"
#include "runtime/core/vm/FastAccess.h"
#include "runtime/core/vm/Iteration.h"
#include "runtime/core/vm/Literals.h"

#include <utility>

namespace kiln {
namespace {

/// Whether the layout alone tells the object's properties, all of them enumerable data.
bool hasOnlyPlainSlots(Runtime &rt, Object *object) {
  return object->kind() == CellKind::Object && !object->isDictionary() &&
         object->layout(rt).isPlain && !(object->storage && object->storage->elements);
}

/// The values of its properties, if that holds and they all lie in the object's own cell.
std::optional<std::span<const Value>> inlineValuesOf(Runtime &rt, Value value) {
  if (!value.hasKind(CellKind::Object) || value.asObject()->storage)
    return std::nullopt;
  const Layout &layout = value.asObject()->layout(rt);
  return layout.isPlain ? std::optional(std::span(value.asObject()->inlineSlots(), layout.count))
                        : std::nullopt;
}

/// Whether the target is ordinary, and the handler is sure to lack the traps that listing keys
/// takes.
[[gnu::always_inline]] inline bool listsKeysOfTarget(Runtime &rt, Proxy *proxy) {
  // The shape of the last such handler, and CacheState::changeCount then.
  static std::pair<ShapeIndex, uint64_t> known;
  Object *handler = proxy->handler();
  if (!handler || proxy->target()->kind() != CellKind::Object)
    return false;
  std::pair asked(handler->shapeIndex(), rt.caches->changeCount);
  if (asked != known && !handler->isDictionary() &&
      hasNamedPure(rt, handler, names::ownKeys) == Value::boolean(false) &&
      hasNamedPure(rt, handler, names::getOwnPropertyDescriptor) == Value::boolean(false))
    known = asked;
  return asked == known;
}

[[gnu::always_inline]] inline Result<std::span<const Value>> enumerableNamesOf(Runtime &rt,
                                                                               Value value) {
  if (value.hasKind(CellKind::Proxy) && listsKeysOfTarget(rt, value.as<Proxy>()))
    value = value.as<Proxy>()->target();
  if (value.hasKind(CellKind::Object) && !value.asObject()->storage)
    if (ValueArray *known = value.asObject()->layout(rt).enumerableKeys)
      return std::span<const Value>(known->values());
  return std::span<const Value>(TRY(enumerableOwnKeys(rt, TRY(toTarget(rt, value))))->values());
}

/// Whether assigning the properties of `source` to `target` is known to do what spreading would.
bool assignsOnlyNewKeys(Runtime &rt, Object *target, Value source) {
  if (!source.hasKind(CellKind::Object) || target->kind() != CellKind::Object)
    return false;
  // Where the answer was yes before.
  struct Assignment {
    bool operator==(const Assignment &) const = default;
    ShapeIndex target;
    LayoutIndex source;
    uint64_t changeCount;
  };
  static std::array<Assignment, 64> assignments;
  Assignment asked{target->shapeIndex(), source.asObject()->layoutIndex(), rt.caches->changeCount};
  Assignment &known = assignments[(asked.target * 7 + asked.source) % assignments.size()];
  if (known == asked && !source.asObject()->storage && !target->storage)
    return true;
  if (!hasOnlyPlainSlots(rt, source.asObject()) || !hasOnlyPlainSlots(rt, target) ||
      !target->layout(rt).isExtensible)
    return false;
  bool areNew = std::ranges::all_of(must(enumerableNamesOf(rt, source)), [&](Value name) {
    PropertyKey key = PropertyKey::fromName(name);
    const CacheEntry *entry = rt.caches->findGlobal(Access::Get, target->shapeIndex(), key);
    if (!entry)
      getPropertyPure(rt, target, key); // Fills the cache for the next time.
    return entry && entry->action == CacheAction::Missing;
  });
  if (areNew)
    known = asked;
  return areNew;
}

/// Calls `visit(key, value)` for each own enumerable property, as it is when its turn comes.
template <typename Visit>
Result<void> forEachEnumerable(Runtime &rt, Object *object, bool withSymbols, Visit &&visit) {
  auto visitIfEnumerable = [&](PropertyKey key) -> Result<void> {
    PropertyDescriptor descriptor;
    if (TRY(object->getOwnProperty(rt, key, descriptor)) && descriptor.isEnumerable())
      TRY(visit(key, TRY(object->get(rt, key))));
    return {};
  };
  if (hasOnlyPlainSlots(rt, object)) {
    std::span<const Value> names = TRY(enumerableNamesOf(rt, object));
    LayoutIndex layout = object->layoutIndex();
    for (uint32_t i = 0; i < names.size(); ++i) {
      PropertyKey key = PropertyKey::fromName(names[i]);
      if (object->layoutIndex() != layout)
        layout = 0;
      TRY(layout != 0 ? visit(key, object->slotAt(object->layout(rt), i)) : visitIfEnumerable(key));
    }
    return {};
  }
  KeyList keys(rt);
  TRY(object->ownKeys(rt, keys));
  for (PropertyKey key : keys) {
    if (!withSymbols && key.isSymbol())
      continue;
    const DictionaryEntry *entry = object->kind() == CellKind::Object && object->isDictionary()
                                       ? object->storage->find(key)
                                       : nullptr;
    TRY(entry && entry->attributes() == attribute::kPlain ? visit(key, entry->value)
                                                          : visitIfEnumerable(key));
  }
  return {};
}

Result<Array *> ownKeysOfType(Runtime &rt, Value target, bool wantsSymbols) {
  Object *object = TRY(toTarget(rt, target));
  if (hasOnlyPlainSlots(rt, object))
    return wantsSymbols ? Array::create(rt)
                        : createShortList(rt, TRY(enumerableNamesOf(rt, object)));
  KeyList keys(rt);
  TRY(object->ownKeys(rt, keys));
  Array *result = Array::create(rt, 4, CellKind::ArrayAny);
  for (PropertyKey key : keys)
    if (key.isSymbol() == wantsSymbols)
      result->push(rt, keyToValue(rt, key));
  return result;
}

Result<Object *> defineProperties(Runtime &rt, Object *target, Value properties) {
  // gc-safe: `alive` holds the same values.
  std::vector<std::pair<PropertyKey, PropertyDescriptor>> changes;
  RootedVector<Value> alive(rt);
  TRY(forEachEnumerable(rt, TRY(toTarget(rt, properties)), /*withSymbols=*/true,
                        [&](PropertyKey key, Value value) -> Result<void> {
                          PropertyDescriptor change;
                          TRY(toPropertyDescriptor(rt, value, change));
                          alive.insert(alive.end(),
                                       {key.encoded(), change.value, change.getter, change.setter});
                          changes.emplace_back(key, change);
                          return {};
                        }));
  for (const auto &[key, change] : changes)
    TRY(target->defineOrThrow(rt, key, change));
  return target;
}

Thrown throwBadPrototype(Runtime &rt, Value prototype) {
  return throwTypeError(rt, "Object prototype may only be an Object or null: {}", prototype);
}

Result<Value> restrict(Runtime &rt, Value target, IntegrityLevel level) {
  if (!target.isObject())
    return target;
  // What it did to earlier objects. The epoch rises when layouts may have been freed.
  struct Change {
    LayoutIndex from;
    LayoutIndex to;
    IntegrityLevel level;
    uint64_t epoch;
  };
  static std::array<Change, 16> changes;
  Object *object = target.asObject();
  LayoutIndex from = object->layoutIndex();
  Change &known = changes[from % changes.size()];
  bool isInLayout = hasOnlyPlainSlots(rt, object);
  if (isInLayout && known.from == from && known.level == level &&
      known.epoch == rt.caches->ancestorEpoch) {
    object->setLayout(rt, known.to);
    return target;
  }
  if (!TRY(setIntegrityLevel(rt, object, level)))
    return throwTypeError(rt, level == IntegrityLevel::Frozen ? "Cannot freeze" : "Cannot seal");
  if (isInLayout)
    known = {from, object->layoutIndex(), level, rt.caches->ancestorEpoch};
  return target;
}

} // namespace

Result<Object *> toTarget(Runtime &rt, Value value) {
  if (value.isNullish())
    return throwTypeError(rt, "Cannot convert undefined or null to object");
  return toObject(rt, value);
}

Result<void> setPrototypeOrThrow(Runtime &rt, Object *object, Value prototype) {
  if (TRY(object->setPrototypeOf(rt, prototype.isNull() ? nullptr : prototype.asObject())))
    return {};
  if (object->hooks().proxyTarget)
    return throwTypeError(rt, "'setPrototypeOf' on proxy: trap returned falsish for property "
                              "'undefined'");
  if (rt.realm->isIntrinsic(object, IntrinsicId::ObjectPrototype))
    return throwTypeError(
        rt, "Immutable prototype object 'Object.prototype' cannot have their prototype set");
  if (!TRY(object->isExtensible(rt)))
    return throwTypeError(rt, "{} is not extensible", object);
  return throwTypeError(rt, "Cyclic __proto__ value");
}

KILN_CONSTRUCTOR("Object", 1)
Result<Object *> objectConstructor(Runtime &rt, NewTarget newTarget, Value value) {
  if (newTarget.isObject() && !rt.realm->isIntrinsic(newTarget.asObject(), IntrinsicId::Object))
    return Object::create(rt, TRY(prototypeFor(rt, newTarget, IntrinsicId::Object)));
  return value.isNullish() ? Object::create(rt) : toObject(rt, value);
}

KILN_METHOD("Object", "assign", 2, FirstArgument)
Result<Object *> objectAssign(Runtime &rt, CallArgs args) {
  Object *target = TRY(toTarget(rt, args[0]));
  auto assign = [&](PropertyKey key, Value value) __attribute__((always_inline)) -> Result<void> {
    const CacheEntry *entry = rt.caches->findGlobal(Access::Set, target->shapeIndex(), key);
    if (entry && tryCachedStore(rt, target, key, value, *entry))
      return {};
    return setProperty(rt, target, key, value, /*isStrict=*/true);
  };
  for (Value source : args.from(1))
    if (assignsOnlyNewKeys(rt, target, source))
      TRY(copyProperties(rt, target, source, nullptr, 0));
    else if (!source.isNullish())
      TRY(forEachEnumerable(rt, TRY(toObject(rt, source)), /*withSymbols=*/true, assign));
  return target;
}

KILN_METHOD("Object", "getOwnPropertyDescriptor", 2)
Result<Value> objectGetOwnPropertyDescriptor(Runtime &rt, Value target, Value name) {
  Object *object = TRY(toTarget(rt, target));
  PropertyDescriptor descriptor;
  if (!TRY(object->getOwnProperty(rt, TRY(toPropertyKey(rt, name)), descriptor)))
    return Value::undefined();
  return fromPropertyDescriptor(rt, descriptor);
}

KILN_METHOD("Object", "getOwnPropertyDescriptors", 1)
Result<Object *> objectGetOwnPropertyDescriptors(Runtime &rt, Value target) {
  Object *object = TRY(toTarget(rt, target));
  KeyList keys(rt);
  TRY(object->ownKeys(rt, keys));
  Object *result = Object::create(rt);
  for (PropertyKey key : keys)
    if (PropertyDescriptor descriptor; TRY(object->getOwnProperty(rt, key, descriptor)))
      TRY(result->createDataProperty(rt, key, fromPropertyDescriptor(rt, descriptor)));
  return result;
}

KILN_METHOD("Object", "getOwnPropertyNames", 1, StringArray)
Result<Array *> objectGetOwnPropertyNames(Runtime &rt, Value target) {
  return ownKeysOfType(rt, target, /*wantsSymbols=*/false);
}

KILN_METHOD("Object", "getOwnPropertySymbols", 1)
Result<Array *> objectGetOwnPropertySymbols(Runtime &rt, Value target) {
  return ownKeysOfType(rt, target, /*wantsSymbols=*/true);
}

KILN_METHOD("Object", "hasOwn", 2)
Result<bool> objectHasOwn(Runtime &rt, Value target, Value name) {
  Object *object = TRY(toTarget(rt, target));
  return object->hasOwnProperty(rt, TRY(toPropertyKey(rt, name)));
}

KILN_METHOD("Object", "is", 2, None)
bool objectIs(Runtime &rt, Value a, Value b) { return sameValue(rt, a, b); }

KILN_METHOD("Object", "preventExtensions", 1, FirstArgument)
Result<Value> objectPreventExtensions(Runtime &rt, Value target) {
  if (target.isObject() && !TRY(target.asObject()->preventExtensions(rt)))
    return throwTypeError(rt, "Cannot prevent extensions");
  return target;
}

KILN_METHOD("Object", "seal", 1, FirstArgument)
Result<Value> objectSeal(Runtime &rt, Value target) {
  return restrict(rt, target, IntegrityLevel::Sealed);
}

KILN_METHOD("Object", "create", 2)
Result<Object *> objectCreate(Runtime &rt, Value prototype, Value properties) {
  if (!prototype.isObject() && !prototype.isNull())
    return throwBadPrototype(rt, prototype);
  Object *object = Object::create(rt, prototype.isNull() ? nullptr : prototype.asObject());
  return properties.isUndefined() ? object : defineProperties(rt, object, properties);
}

KILN_METHOD("Object", "defineProperties", 2, FirstArgument)
Result<Object *> objectDefineProperties(Runtime &rt, Value target, Value properties) {
  return defineProperties(rt, TRY(requireObject(rt, target, "Object.defineProperties")),
                          properties);
}

KILN_METHOD("Object", "defineProperty", 3, FirstArgument)
Result<Object *> objectDefineProperty(Runtime &rt, Value target, Value name, Value attributes) {
  Object *object = TRY(requireObject(rt, target, "Object.defineProperty"));
  PropertyKey key = TRY(toPropertyKey(rt, name));
  PropertyDescriptor change;
  TRY(toPropertyDescriptor(rt, attributes, change));
  if (object->kind() == CellKind::Object && !key.isIndex() && !change.value.isEmpty() &&
      object->ordinaryIsExtensible(rt) && !object->findSlot(rt, key))
    object->addSlot(rt, key, change.value, change.attributes, Object::KeyOrigin::Computed);
  else
    TRY(object->defineOrThrow(rt, key, change));
  return object;
}

KILN_METHOD("Object", "freeze", 1, FirstArgument)
Result<Value> objectFreeze(Runtime &rt, Value target) {
  return restrict(rt, target, IntegrityLevel::Frozen);
}

KILN_METHOD("Object", "getPrototypeOf", 1)
Result<Value> objectGetPrototypeOf(Runtime &rt, Value target) {
  return TRY(toTarget(rt, target))->getPrototypeOf(rt);
}

KILN_METHOD("Object", "setPrototypeOf", 2, FirstArgument)
Result<Value> objectSetPrototypeOf(Runtime &rt, Value target, Value prototype) {
  if (target.isNullish())
    return throwTypeError(rt, "Object.setPrototypeOf called on null or undefined");
  if (!prototype.isObject() && !prototype.isNull())
    return throwBadPrototype(rt, prototype);
  if (target.isObject())
    TRY(setPrototypeOrThrow(rt, target.asObject(), prototype));
  return target;
}

KILN_METHOD("Object", "isExtensible", 1)
Result<bool> objectIsExtensible(Runtime &rt, Value target) {
  return target.isObject() && TRY(target.asObject()->isExtensible(rt));
}

KILN_METHOD("Object", "isFrozen", 1)
Result<bool> objectIsFrozen(Runtime &rt, Value target) {
  return !target.isObject() ||
         TRY(testIntegrityLevel(rt, target.asObject(), IntegrityLevel::Frozen));
}

KILN_METHOD("Object", "isSealed", 1)
Result<bool> objectIsSealed(Runtime &rt, Value target) {
  return !target.isObject() ||
         TRY(testIntegrityLevel(rt, target.asObject(), IntegrityLevel::Sealed));
}

KILN_METHOD("Object", "keys", 1, StringArray)
Result<Array *> objectKeys(Runtime &rt, Value target) {
  return createShortList(rt, TRY(enumerableNamesOf(rt, target)));
}

KILN_METHOD("Object", "entries", 1)
Result<Array *> objectEntries(Runtime &rt, Value target) {
  Object *object = TRY(toTarget(rt, target));
  Array *result = Array::create(rt, std::max(object->layout(rt).count, 4U), CellKind::ArrayAny);
  TRY(forEachEnumerable(rt, object, /*withSymbols=*/false, [&](PropertyKey key, Value value) {
    result->push(rt, createShortList(rt, std::array{keyToValue(rt, key), value}));
    return Result<void>();
  }));
  return result;
}

KILN_METHOD("Object", "fromEntries", 1)
Result<Object *> objectFromEntries(Runtime &rt, Value entries) {
  Object *result = Object::create(rt);
  TRY(iterate(rt, entries, [&](Value entry) -> Result<void> {
    if (!entry.isObject())
      return throwTypeError(rt, "Iterator value {} is not an entry object", entry);
    Value name = TRY(getElementOf(rt, entry.asObject(), 0));
    Value value = TRY(getElementOf(rt, entry.asObject(), 1));
    return defineKeyed(rt, result, name, value, define_flags::Enumerable);
  }));
  return result;
}

KILN_METHOD("Object", "values", 1)
Result<Array *> objectValues(Runtime &rt, Value target) {
  if (auto values = inlineValuesOf(rt, target))
    return createShortList(rt, *values);
  Object *object = TRY(toTarget(rt, target));
  Array *result = Array::create(rt, std::max(object->layout(rt).count, 4U));
  TRY(forEachEnumerable(rt, object, /*withSymbols=*/false, [&](PropertyKey, Value value) {
    result->push(rt, value);
    return Result<void>();
  }));
  return result;
}

} // namespace kiln
