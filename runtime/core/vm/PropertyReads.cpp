//===- PropertyReads.cpp - Reading properties, through the caches ---------===//
//
// A named access looks for a CacheEntry in the instruction's cache, then in the global one,
// and only then searches the objects. What cannot be cached goes to the internal methods.
//
//===----------------------------------------------------------------------===//

#include "runtime/core/object/Elements.h"
#include "runtime/core/object/PrimitiveWrapper.h"
#include "runtime/core/vm/CacheFilling.h"
#include "runtime/core/vm/FastAccess.h"
#include "runtime/core/vm/Operations.h"

namespace kiln {
namespace {

/// Whether an access may run program code, throw, and break assumptions.
enum class Effects : uint8_t { None, Any };

/// What caches file `value` under, or 0.
ShapeIndex cacheShapeOf(Runtime &rt, Value value) {
  if (value.isObject()) [[likely]]
    return value.asObject()->shapeIndex();
  if (rt.realm != &rt.mainRealm)
    return 0;
  return value.isString() ? kStringShape : value.isNumber() ? kNumberShape : 0;
}

bool hasIntrinsicLength(Runtime &rt, Object *object) {
  return object->is<TypedArray>() && rt.protectors.typedArrayLength &&
         object->as<TypedArray>()->hasUsualPrototype(rt, rt.mainRealm);
}

/// Its action is None if the access cannot be cached. A dictionary is known not to have `key`.
CacheEntry resolveGet(Runtime &rt, Value receiver, ShapeIndex shape, PropertyKey key) {
  Object *prototype = nullptr;
  if (receiver.isObject()) {
    Object *object = receiver.asObject();
    if (key == names::length && object->is<Array>())
      return {.shape = shape, .action = CacheAction::ArrayLength};
    if (object->intercepts(rt, key))
      return {};
    if (PropertySlot slot = object->findSlot(rt, key))
      return ownEntry(rt, object, slot);
    prototype = object->prototype(rt);
  } else if (key == names::length && receiver.isString()) {
    return {.shape = shape, .action = CacheAction::StringLength};
  } else {
    prototype = prototypeOfPrimitive(rt, receiver);
  }
  PropertySlot slot;
  if (key.isPrivate() || !findInherited(rt, prototype, key, slot))
    return {};
  if (!slot)
    return {.shape = shape, .action = CacheAction::Missing};
  if (!slot.isAccessor())
    return {shape, CacheAction::InheritedSlot, 0, {slot.value}};
  if (key == names::length && receiver.isObject() && !receiver.asObject()->isDictionary() &&
      hasIntrinsicLength(rt, receiver.asObject()))
    return {.shape = shape, .action = CacheAction::TypedArrayLength};
  return {shape, CacheAction::InheritedAccessor, 0, {slot.value}};
}

/// Whether a dictionary has no other named properties than its entries.
bool hasAllInStorage(Object *object) {
  return (object->kind() == CellKind::Object || object->kind() == CellKind::Function) &&
         !object->hasFlag(Storage::kUnpopulated);
}

[[gnu::noinline]] Result<Value> getUncached(Runtime &rt, Value receiver, PropertyKey key) {
  if (receiver.isNullish())
    return throwTypeError(rt, "Cannot read properties of {} (reading '{}')", receiver, key);
  if (key.isPrivate())
    return throwMissingPrivate(
        rt, key, "Cannot read private member {} from an object whose class did not declare it");
  if (receiver.isObject())
    return receiver.asObject()->get(rt, key, receiver);
  if (receiver.isString() && key == names::length)
    return Value::integer(receiver.asString()->length);
  return prototypeOfPrimitive(rt, receiver)->get(rt, key, receiver);
}

template <Effects Allowed> Result<Value> callGetter(Runtime &rt, Value pair, Value receiver) {
  Value getter = pair.as<AccessorPair>()->getter;
  if (getter.isUndefined())
    return getter;
  return Allowed == Effects::Any ? call(rt, getter, receiver) : Value::empty();
}

template <Effects Allowed>
[[gnu::always_inline]] inline Result<Value> applyGet(Runtime &rt, Value receiver,
                                                     const CacheEntry &entry) {
  Object *object = receiver.asObject();
  switch (entry.action) {
  case CacheAction::InlineSlot:
    return object->inlineSlots()[entry.position];
  case CacheAction::OutOfLineSlot:
    return object->storage->slots()[entry.position];
  case CacheAction::OwnAccessor:
    return callGetter<Allowed>(rt, object->slotAt(object->layout(rt), entry.position), receiver);
  case CacheAction::ArrayLength:
    return Value::integer(object->as<Array>()->length);
  case CacheAction::StringLength:
    return Value::int32(static_cast<int32_t>(receiver.asString()->length));
  case CacheAction::TypedArrayLength:
    return Value::integer(static_cast<int64_t>(object->as<TypedArray>()->length));
  case CacheAction::InheritedSlot:
    return *entry.slot;
  case CacheAction::InheritedAccessor:
    return callGetter<Allowed>(rt, *entry.slot, receiver);
  default:
    assert(entry.action == CacheAction::Missing);
    return Value::undefined();
  }
}

template <Effects Allowed>
[[gnu::noinline]] Result<Value> getAfterMiss(Runtime &rt, Value receiver, ShapeIndex shape,
                                             PropertyKey key, PropertyCache *cache) {
  CacheEntry entry = receiver.isNullish() ? CacheEntry{} : resolveGet(rt, receiver, shape, key);
  if (entry.action == CacheAction::None)
    return Allowed == Effects::Any ? getUncached(rt, receiver, key) : Value::empty();
  if (shape != 0) {
    rt.caches->addGlobal(Access::Get, key, entry);
    recordAtSite(rt, cache, receiver, key, entry);
  }
  return applyGet<Allowed>(rt, receiver, entry);
}

template <Effects Allowed>
[[gnu::noinline]] Result<Value> getFromDictionary(Runtime &rt, Object *object, PropertyKey key,
                                                  PropertyCache *cache) {
  if (hasVirtualProperty(rt, object, key)) {
    if (object->is<Array>())
      return Value::integer(object->as<Array>()->length);
    return Allowed == Effects::Any ? getUncached(rt, object, key) : Value::empty();
  }
  if (PropertySlot slot = findInDictionary(rt, object, key, cache))
    return slot.isAccessor() ? callGetter<Allowed>(rt, *slot.value, object) : *slot.value;
  if (const CacheEntry *entry = rt.caches->findGlobal(Access::Get, object->shapeIndex(), key))
    return applyGet<Allowed>(rt, object, *entry);
  return getAfterMiss<Allowed>(rt, object, object->shapeIndex(), key, nullptr);
}

/// `key` is not an index, and `cache` may be null.
template <Effects Allowed>
[[gnu::noinline]] Result<Value> getByName(Runtime &rt, Value receiver, PropertyKey key,
                                          PropertyCache *cache) {
  if (Allowed == Effects::Any && receiver.hasKind(CellKind::Proxy) && !key.isPrivate())
    return kProxyHooks.get(rt, receiver.asObject(), key, receiver);
  ShapeIndex shape = cacheShapeOf(rt, receiver);
  const CacheEntry *entry = cache && shape != 0 ? findEntry(*cache, shape) : nullptr;
  if (receiver.isObject() && receiver.asObject()->isDictionary()) {
    Object *object = receiver.asObject();
    DictionaryEntry *found = entry ? entryAtHint(object, key, *entry) : nullptr;
    bool needsHint = !found && cache && !cache->isMegamorphic && !entry;
    if (!found)
      found = object->storage->find(key);
    if (found && !needsHint && !(found->attributes() & (attribute::kAccessor | attribute::kLazy)))
      return found->value;
    if (!found && !cache && !key.isPrivate() && isMapWithoutInherited(rt, object, key))
      return Value::undefined();
    entry = !found && hasAllInStorage(object) ? rt.caches->findGlobal(Access::Get, shape, key)
                                              : nullptr;
    if (!entry)
      return getFromDictionary<Allowed>(rt, object, key, cache);
  } else if (!entry) {
    entry = rt.caches->findGlobal(Access::Get, shape, key);
    if (!entry || (cache && !cache->isMegamorphic))
      return getAfterMiss<Allowed>(rt, receiver, shape, key, cache);
  }
  return applyGet<Allowed>(rt, receiver, *entry);
}

template <Effects Allowed>
[[gnu::always_inline]] inline Result<Value> getThroughCache(Runtime &rt, Value receiver,
                                                            PropertyKey key, PropertyCache &cache) {
  Value value = tryLoad(rt, receiver, key, cache);
  return value.isEmpty() ? getByName<Allowed>(rt, receiver, key, &cache) : value;
}

template <Effects Allowed>
[[gnu::noinline]] Result<Value> getByIndex(Runtime &rt, Value receiver, uint32_t index) {
  if (Value value = loadElement(receiver, index); !value.isEmpty())
    return value;
  if (receiver.hasKind(CellKind::Object) && !receiver.asObject()->isDictionary() &&
      rt.protectors.noIndexedPrototypes)
    return Value::undefined();
  PropertyKey key = PropertyKey::fromIndex(index);
  if (Allowed == Effects::Any && receiver.hasKind(CellKind::Proxy))
    return kProxyHooks.get(rt, receiver.asObject(), key, receiver);
  if (receiver.hasKind(CellKind::ArraySlow) || receiver.hasKind(CellKind::Object))
    if (Value value =
            receiver.asObject()->isDictionary() ? tryGlobalLoad(rt, receiver, key) : Value::empty();
        !value.isEmpty())
      return value;
  if (receiver.isString() && index < receiver.asString()->length)
    return String::fromCodeUnit(rt, receiver.asString()->flatten(rt)->at(index));
  if (receiver.is<TypedArray>())
    return receiver.as<TypedArray>()->getElement(rt, index);
  if (!receiver.isNullish()) {
    PropertyLookup found = lookupProperty(
        rt, receiver.isObject() ? receiver.asObject() : prototypeOfPrimitive(rt, receiver), key);
    if (found.kind == PropertyLookup::Kind::Missing || found.kind == PropertyLookup::Kind::Data)
      return found.value;
    if (receiver.hasKind(CellKind::MappedArguments) && found.holder == receiver.asObject() &&
        found.kind == PropertyLookup::Kind::Uncacheable)
      return getUncached(rt, receiver, key);
  }
  return Allowed == Effects::Any ? getUncached(rt, receiver, key) : Value::empty();
}

template <Effects Allowed>
[[gnu::always_inline]] inline Result<Value> getByKey(Runtime &rt, Value receiver, PropertyKey key) {
  if (key.isIndex())
    return getByIndex<Allowed>(rt, receiver, key.asIndex());
  Value value = tryGlobalLoad(rt, receiver, key);
  return value.isEmpty() ? getByName<Allowed>(rt, receiver, key, nullptr) : value;
}

} // namespace

Result<Value> getNamed(Runtime &rt, Value object, PropertyKey key, PropertyCache &cache) {
  return getThroughCache<Effects::Any>(rt, object, key, cache);
}

Value getNamedPure(Runtime &rt, Value object, PropertyKey key, PropertyCache &cache) {
  return getThroughCache<Effects::None>(rt, object, key, cache).value();
}

Result<Value> getProperty(Runtime &rt, Value object, PropertyKey key) {
  return getByKey<Effects::Any>(rt, object, key);
}

Value getPropertyPure(Runtime &rt, Value object, PropertyKey key) {
  return getByKey<Effects::None>(rt, object, key).value();
}

Value hasNamedPure(Runtime &rt, Object *object, PropertyKey key) {
  if (!object->isDictionary()) {
    if (const CacheEntry *entry = rt.caches->findGlobal(Access::Get, object->shapeIndex(), key))
      return Value::boolean(entry->action != CacheAction::Missing);
    if (CacheEntry entry = resolveGet(rt, object, object->shapeIndex(), key);
        entry.action != CacheAction::None) {
      rt.caches->addGlobal(Access::Get, key, entry);
      return Value::boolean(entry.action != CacheAction::Missing);
    }
  }
  PropertyLookup::Kind found = lookupProperty(rt, object, key).kind;
  return found == PropertyLookup::Kind::Uncacheable
             ? Value::empty()
             : Value::boolean(found != PropertyLookup::Kind::Missing);
}

Result<bool> hasNamedProperty(Runtime &rt, Object *object, PropertyKey key) {
  if (object->kind() == CellKind::Proxy && !key.isPrivate())
    return kProxyHooks.hasProperty(rt, object, key);
  Value has = hasNamedPure(rt, object, key);
  return has.isEmpty() ? object->hasProperty(rt, key) : has.isTrue();
}

Result<Value> getKeyed(Runtime &rt, Value object, Value key) {
  // The key is not converted if there is no object.
  if (object.isNullish() && key.isObject()) [[unlikely]]
    return throwTypeError(rt, "Cannot read properties of {} (reading '{}')", object, key);
  return getByKey<Effects::Any>(rt, object, TRY(toPropertyKey(rt, key)));
}

Value getKeyedPure(Runtime &rt, Value object, Value key) {
  if (key.isObject())
    return Value::empty();
  return getByKey<Effects::None>(rt, object, must(toPropertyKey(rt, key))).value();
}

Result<Value> getSuper(Runtime &rt, Value home, Value keyValue, Value receiver) {
  Object *base = home.asObject()->prototype(rt);
  if (!base)
    return getKeyed(rt, Value::null(), keyValue);
  PropertyKey key = TRY(toPropertyKey(rt, keyValue));
  // Only a getter or a hook can tell which object is the receiver.
  if (Value value = getByKey<Effects::None>(rt, base, key).value(); !value.isEmpty())
    return value;
  return base->get(rt, key, receiver);
}

} // namespace kiln
