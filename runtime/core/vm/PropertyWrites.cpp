//===- PropertyWrites.cpp - Storing properties, through the caches --------===//
//
// Each `try` function does the store and returns true, or does nothing.
//
//===----------------------------------------------------------------------===//

#include "runtime/core/object/Elements.h"
#include "runtime/core/vm/CacheFilling.h"
#include "runtime/core/vm/FastAccess.h"
#include "runtime/core/vm/Operations.h"

namespace kiln {
namespace {

using KeyOrigin = Object::KeyOrigin;

[[gnu::noinline]] Result<void> setUncached(Runtime &rt, Value receiver, PropertyKey key,
                                           Value value, bool isStrict) {
  if (receiver.isNullish())
    return throwTypeError(rt, "Cannot set properties of {} (setting '{}')", receiver, key);
  if (key.isPrivate() && !(receiver.isObject() && receiver.asObject()->findSlot(rt, key)))
    return throwMissingPrivate(
        rt, key, "Cannot write private member {} to an object whose class did not declare it");
  bool isDone = receiver.hasKind(CellKind::Proxy) && !key.isPrivate()
                    ? TRY(kProxyHooks.set(rt, receiver.asObject(), key, value, receiver))
                    : TRY(TRY(toObject(rt, receiver))->set(rt, key, value, receiver));
  if (!isDone && isStrict)
    return throwSetFailed(rt, receiver, key);
  return {};
}

[[gnu::always_inline]] inline bool tryApplySet(Runtime &rt, Object *object, PropertyKey key,
                                               Value value, const CacheEntry &entry) {
  if (entry.action == CacheAction::AddOutOfLine &&
      (!object->storage || entry.position >= object->storage->slotCount)) {
    object->reserveOutOfLine(rt, entry.position + 1);
    // That may have collected, and freed the next shape.
    if (entry.shape != object->shapeIndex() || rt.shapes.isFree(entry.next.shape))
      return false;
  }
  return tryCachedStore(rt, object, key, value, entry);
}

/// Stores that the object model must hear about.
bool isSpecialStore(Runtime &rt, Object *object, PropertyKey key) {
  return hasVirtualProperty(rt, object, key) || key == symbols::hasInstance ||
         (key == names::prototype && object->is<Function>());
}

struct Store {
  Access access;
  KeyOrigin origin;
};

bool tryOverwrite(Runtime &rt, Object *object, PropertyKey key, Value value,
                  const PropertySlot &slot, Store store, PropertyCache *cache) {
  bool isAllowed =
      store.access == Access::Set
          ? (slot.attributes & (attribute::kWritable | attribute::kWatched)) == attribute::kWritable
          : slot.attributes == attribute::kPlain && !key.isPrivate();
  if (!isAllowed)
    return false;
  if (!object->isDictionary()) {
    CacheEntry entry = ownEntry(rt, object, slot);
    rt.caches->addGlobal(store.access, key, entry);
    recordAtSite(rt, cache, object, key, entry);
  }
  rt.heap.store(slot.owner, *slot.value, value);
  return true;
}

bool tryAdd(Runtime &rt, Object *object, PropertyKey key, Value value, Store store,
            PropertyCache *cache) {
  if (key.isPrivate() ? store.access == Access::Set : !object->ordinaryIsExtensible(rt))
    return false;
  if (store.access == Access::Set) {
    PropertySlot inherited;
    if (!findInherited(rt, object->prototype(rt), key, inherited))
      return false;
    if (inherited.isAccessor() && !object->isDictionary()) {
      CacheEntry entry{object->shapeIndex(), CacheAction::InheritedAccessor, 0, {inherited.value}};
      recordAtSite(rt, cache, object, key, entry);
    }
    if (inherited && !(inherited.attributes & attribute::kWritable))
      return false;
  }

  object->materialize(rt);
  ShapeIndex previousShape = object->shapeIndex();
  object->addSlot(rt, key, value, attribute::kPlain, store.origin);
  if (object->isDictionary())
    return true;
  CacheEntry entry = ownEntry(rt, object, {.position = object->layout(rt).count - 1});
  entry.shape = previousShape;
  entry.action =
      entry.action == CacheAction::InlineSlot ? CacheAction::AddInline : CacheAction::AddOutOfLine;
  entry.next = {object->layoutIndex(), object->shapeIndex()};
  rt.caches->addGlobal(store.access, key, entry);
  recordAtSite(rt, cache, object, key, entry);
  return true;
}

[[gnu::noinline]] bool tryStoreAfterMiss(Runtime &rt, Object *object, PropertyKey key, Value value,
                                         Store store, PropertyCache *cache) {
  if (store.access == Access::Set && key == names::length && isDenseArrayKind(object->kind())) {
    Value length = value.normalized();
    return length.isInt32() && length.asInt32() >= 0 &&
           static_cast<uint32_t>(length.asInt32()) <= Array::kMaxPreallocatedLength &&
           object->as<Array>()->setLength(rt, length.asInt32());
  }
  if (isSpecialStore(rt, object, key))
    return false;
  PropertySlot slot =
      object->isDictionary()
          ? findInDictionary(rt, object, key,
                             store.access == Access::Set && key != names::prototype ? cache
                                                                                    : nullptr)
          : object->findSlot(rt, key);
  return slot ? tryOverwrite(rt, object, key, value, slot, store, cache)
              : tryAdd(rt, object, key, value, store, cache);
}

[[gnu::always_inline]] inline bool tryStoreByName(Runtime &rt, Value receiver, PropertyKey key,
                                                  Value value, Store store, PropertyCache *cache) {
  if (!receiver.isObject() || (receiver.hasKind(CellKind::Proxy) && !key.isPrivate()))
    return false;
  Object *object = receiver.asObject();
  const CacheEntry *entry = cache ? findEntry(*cache, object->shapeIndex()) : nullptr;
  if (!cache && store.access == Access::Set && object->kind() == CellKind::Object &&
      object->isDictionary()) {
    // An object that is used as a map.
    Storage *storage = object->storage;
    DictionaryEntry *found = storage->find(key);
    if (found && found->attributes() == attribute::kPlain) {
      rt.heap.store(storage, found->value, value);
      return true;
    }
    if (!found && (storage->flags & ~Storage::kHasEnumerable) == 0 && !storage->isFull() &&
        !key.isSymbol() && isMapWithoutInherited(rt, object, key)) {
      storage->append(rt, key, value, attribute::kPlain);
      return true;
    }
  } else if (!entry && (!cache || cache->isMegamorphic)) {
    entry = rt.caches->findGlobal(store.access, object->shapeIndex(), key);
  }
  return (entry && tryApplySet(rt, object, key, value, *entry)) ||
         tryStoreAfterMiss(rt, object, key, value, store, cache);
}

bool tryStoreByIndex(Runtime &rt, Value receiver, uint32_t index, Value value) {
  if (tryStoreElement(rt, receiver, index, value))
    return true;
  if (!receiver.isObject())
    return false;
  Object *object = receiver.asObject();
  if (object->is<TypedArray>())
    return (isBigIntArrayKind(object->kind()) ? value.isBigInt() : value.isNumber()) &&
           !object->as<TypedArray>()->setElement(rt, index, value).isException();
  if (object->kind() == CellKind::Object && object->hasFlag(Storage::kSparse) &&
      !object->isPrototype() && !object->hasFlag(Storage::kNotExtensible)) {
    DictionaryEntry *found = object->storage->find(PropertyKey::fromIndex(index));
    if (found ? found->attributes() != attribute::kPlain : !rt.protectors.noIndexedPrototypes)
      return false;
    if (found)
      rt.heap.store(object->storage, found->value, value);
    else if (!object->storage->isFull())
      object->storage->append(rt, PropertyKey::fromIndex(index), value, attribute::kPlain);
    else
      addElement(rt, object, index, value, attribute::kPlain);
    return true;
  }
  // Far past the end, the object may have to become a dictionary.
  Array *elements = denseElementsOf(object);
  if (!elements || !elements->isDense() || object->hooks().intercepts || index > elements->length ||
      index >= Array::kMaxDenseLength ||
      (elements->elementOrEmpty(index).isEmpty() &&
       !(object->is<Array>() ? rt.protectors.arraysInheritNoElements
                             : rt.protectors.noIndexedPrototypes)))
    return false;
  if (index == elements->length)
    elements->push(rt, value);
  else
    elements->setElement(rt, index, value);
  return true;
}

bool tryStoreByKey(Runtime &rt, Value receiver, PropertyKey key, Value value) {
  if (key.isIndex())
    return tryStoreByIndex(rt, receiver, key.asIndex(), value);
  return tryStoreByName(rt, receiver, key, value, {Access::Set, KeyOrigin::Computed}, nullptr);
}

Result<void> defineUncached(Runtime &rt, Object *object, PropertyKey key, Value value) {
  if (key.isPrivate())
    return throwTypeError(rt, "Cannot initialize {} twice on the same object", key);
  return object->createDataProperty(rt, key, value);
}

} // namespace

Result<void> setNamed(Runtime &rt, Value object, PropertyKey key, Value value, PropertyCache &cache,
                      bool isStrict) {
  if (object.isObject() && cache.first.action == CacheAction::InheritedAccessor &&
      cache.first.shape == object.asObject()->shapeIndex()) {
    if (Value setter = cache.first.slot->as<AccessorPair>()->setter; !setter.isUndefined()) {
      TRY(call(rt, setter, object, {value}));
      return {};
    }
  }
  if (tryStoreByName(rt, object, key, value, {Access::Set, KeyOrigin::Named}, &cache))
    return {};
  return setUncached(rt, object, key, value, isStrict);
}

Result<void> setProperty(Runtime &rt, Value object, PropertyKey key, Value value, bool isStrict) {
  if (tryStoreByKey(rt, object, key, value))
    return {};
  return setUncached(rt, object, key, value, isStrict);
}

Result<void> setKeyed(Runtime &rt, Value object, Value key, Value value, bool isStrict) {
  if (object.isNullish() && key.isObject()) [[unlikely]]
    return throwTypeError(rt, "Cannot set properties of {} (setting '{}')", object, key);
  return setProperty(rt, object, TRY(toPropertyKey(rt, key)), value, isStrict);
}

Result<void> defineNamed(Runtime &rt, Value object, PropertyKey key, Value value,
                         PropertyCache &cache) {
  if (tryStoreByName(rt, object, key, value, {Access::Define, KeyOrigin::Named}, &cache))
    return {};
  return defineUncached(rt, object.asObject(), key, value);
}

Result<void> defineKeyed(Runtime &rt, Value target, Value keyValue, Value value, uint32_t flags) {
  PropertyKey key = TRY(toPropertyKey(rt, keyValue));
  Object *object = target.asObject();
  if (flags == define_flags::Enumerable || key.isPrivate()) {
    if (!key.isIndex() &&
        tryStoreByName(rt, object, key, value, {Access::Define, KeyOrigin::Computed}, nullptr))
      return {};
    return defineUncached(rt, object, key, value);
  }
  Attributes attributes = flags & define_flags::Enumerable ? attribute::kPlain : attribute::kHidden;
  if (!(flags & (define_flags::Getter | define_flags::Setter)))
    return object->defineOrThrow(rt, key, PropertyDescriptor::data(value, attributes));
  bool isGetter = (flags & define_flags::Getter) != 0;
  return object->defineOrThrow(rt, key,
                               PropertyDescriptor::accessor(isGetter ? value : Value::empty(),
                                                            isGetter ? Value::empty() : value,
                                                            attributes));
}

Result<Value> deleteKeyed(Runtime &rt, Value target, Value keyValue, bool isStrict) {
  Object *object = TRY(toObject(rt, target));
  PropertyKey key = TRY(toPropertyKey(rt, keyValue));
  if (!isStrict)
    return Value::boolean(TRY(object->deleteProperty(rt, key)));
  TRY(object->deleteOrThrow(rt, key));
  return Value::boolean(true);
}

Result<void> setSuper(Runtime &rt, Value home, Value keyValue, Value receiver, Value value,
                      bool isStrict) {
  Object *base = home.asObject()->prototype(rt);
  if (!base)
    return setKeyed(rt, Value::null(), keyValue, value, isStrict);
  PropertyKey key = TRY(toPropertyKey(rt, keyValue));
  if (!TRY(base->set(rt, key, value, receiver)) && isStrict)
    return throwSetFailed(rt, receiver, key);
  return {};
}

} // namespace kiln
