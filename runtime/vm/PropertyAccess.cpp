//===- PropertyAccess.cpp - Property instructions, through the caches -----===//
//
// A named access looks for a CacheEntry in the instruction's cache, then in the global one,
// and only then searches the objects. What cannot be cached goes to the internal methods.
//
//===----------------------------------------------------------------------===//

#include "runtime/object/CacheState.h"
#include "runtime/object/Elements.h"
#include "runtime/object/PrimitiveWrapper.h"
#include "runtime/object/TypedArray.h"
#include "runtime/vm/FastAccess.h"
#include "runtime/vm/Operations.h"

namespace kiln {
namespace {

using KeyOrigin = Object::KeyOrigin;

/// Whether an access may run program code, throw, and break assumptions.
enum class Effects : uint8_t { None, Any };

//===----------------------------------------------------------------------===//
// Finding entries
//===----------------------------------------------------------------------===//

/// What caches file `value` under, or 0.
ShapeIndex cacheShapeOf(Runtime &rt, Value value) {
  if (value.isObject()) [[likely]]
    return value.asObject()->shapeIndex();
  if (rt.realm != &rt.mainRealm)
    return 0;
  return value.isString() ? kStringShape : value.isNumber() ? kNumberShape : 0;
}

CacheEntry ownEntry(Runtime &rt, Object *object, const PropertySlot &slot) {
  uint32_t inlineCapacity = object->layout(rt).inlineCapacity;
  auto entry = [&](CacheAction action, uint32_t position) {
    return CacheEntry{object->shapeIndex(), action, static_cast<uint16_t>(position), {}};
  };
  if (slot.isAccessor())
    return entry(CacheAction::OwnAccessor, slot.position);
  return slot.position < inlineCapacity
             ? entry(CacheAction::InlineSlot, slot.position)
             : entry(CacheAction::OutOfLineSlot, slot.position - inlineCapacity);
}

/// Searches from `prototype` on, and has each object on the way report its changes. Gives false if
/// a hook has the answer; else `slot` is the property, if there is one.
bool findInherited(Runtime &rt, Object *prototype, PropertyKey key, PropertySlot &slot) {
  for (; prototype; prototype = prototype->prototype(rt)) {
    if (prototype->intercepts(rt, key) || (key == names::length && prototype->is<Array>()))
      return false;
    slot = prototype->findSlot(rt, key);
    prototype->storage->flags |= Storage::kCachedThrough;
    if (slot)
      break;
  }
  return true;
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

void recordAtSite(Runtime &rt, PropertyCache *cache, Value receiver, PropertyKey key,
                  const CacheEntry &entry) {
  if (!cache || cache->isMegamorphic)
    return;
  if (entry.action == CacheAction::InlineSlot) {
    cache->layoutWord = receiver.asObject()->layoutWord();
    cache->byteOffset = Object::byteSize(entry.position);
  }
  rt.caches->addToSite(*cache, key, entry);
}

/// An own property of a dictionary. The cache only remembers where to look first.
PropertySlot findInDictionary(Runtime &rt, Object *object, PropertyKey key, PropertyCache *cache) {
  PropertySlot slot = object->findSlot(rt, key);
  if (slot && cache && slot.position <= UINT16_MAX)
    recordAtSite(rt, cache, object, key,
                 {object->shapeIndex(),
                  CacheAction::DictionaryEntry,
                  static_cast<uint16_t>(slot.position),
                  {}});
  return slot;
}

/// Whether a dictionary has no other named properties than its entries.
bool hasAllInStorage(Object *object) {
  return (object->kind() == CellKind::Object || object->kind() == CellKind::Function) &&
         !object->hasFlag(Storage::kUnpopulated);
}

/// Dictionaries of all kinds share their shapes, so no entry can speak for these.
bool hasVirtualProperty(Runtime &rt, Object *object, PropertyKey key) {
  return (key == names::length && object->is<Array>()) || object->intercepts(rt, key);
}

//===----------------------------------------------------------------------===//
// Reading
//===----------------------------------------------------------------------===//

Thrown throwMissingPrivate(Runtime &rt, PropertyKey key, const char *format) {
  String *description = key.asSymbol()->description;
  // The brand of a class's private methods is named after the class.
  if (description->length == 0 || description->flatten(rt)->at(0) != '#')
    return throwTypeError(rt, "Receiver must be an instance of class {}",
                          description->length == 0 ? atomize(rt, "anonymous") : description);
  return throwTypeError(rt, format, description);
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

//===----------------------------------------------------------------------===//
// Writing. Each `try` function does the store and returns true, or does nothing.
//===----------------------------------------------------------------------===//

[[gnu::noinline]] Result<void> setUncached(Runtime &rt, Value receiver, PropertyKey key,
                                           Value value, bool isStrict) {
  if (receiver.isNullish())
    return throwTypeError(rt, "Cannot set properties of {} (setting '{}')", receiver, key);
  if (key.isPrivate() && !(receiver.isObject() && receiver.asObject()->findSlot(rt, key)))
    return throwMissingPrivate(
        rt, key, "Cannot write private member {} to an object whose class did not declare it");
  if (!TRY(TRY(toObject(rt, receiver))->set(rt, key, value, receiver)) && isStrict)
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
  Effects allowed;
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
  if (store.allowed == Effects::None &&
      (isWatched(rt, object, key) ||
       (!object->isDictionary() &&
        object->outgrowsLayouts(rt, key, attribute::kPlain, store.origin))))
    return false;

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
  if (!receiver.isObject())
    return false;
  Object *object = receiver.asObject();
  const CacheEntry *entry = cache ? findEntry(*cache, object->shapeIndex()) : nullptr;
  if (!cache && store.access == Access::Set && object->kind() == CellKind::Object &&
      object->isDictionary()) {
    // An object that is used as a map.
    if (DictionaryEntry *found = object->storage->find(key);
        found && found->attributes() == attribute::kPlain) {
      rt.heap.store(object->storage, found->value, value);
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

bool tryStoreByKey(Runtime &rt, Value receiver, PropertyKey key, Value value, Effects allowed) {
  if (key.isIndex())
    return tryStoreByIndex(rt, receiver, key.asIndex(), value);
  return tryStoreByName(rt, receiver, key, value, {Access::Set, KeyOrigin::Computed, allowed},
                        nullptr);
}

Result<void> defineUncached(Runtime &rt, Object *object, PropertyKey key, Value value) {
  if (key.isPrivate())
    return throwTypeError(rt, "Cannot initialize {} twice on the same object", key);
  return object->createDataProperty(rt, key, value);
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

Result<bool> hasNamedProperty(Runtime &rt, Object *object, PropertyKey key) {
  if (object->kind() == CellKind::Proxy && !key.isPrivate())
    return kProxyHooks.hasProperty(rt, object, key);
  if (object->isDictionary())
    return object->hasProperty(rt, key);
  if (const CacheEntry *entry = rt.caches->findGlobal(Access::Get, object->shapeIndex(), key))
    return entry->action != CacheAction::Missing;
  CacheEntry entry = resolveGet(rt, object, object->shapeIndex(), key);
  if (entry.action == CacheAction::None)
    return object->hasProperty(rt, key);
  rt.caches->addGlobal(Access::Get, key, entry);
  return entry.action != CacheAction::Missing;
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

Result<void> setNamed(Runtime &rt, Value object, PropertyKey key, Value value, PropertyCache &cache,
                      bool isStrict) {
  if (object.isObject() && cache.first.action == CacheAction::InheritedAccessor &&
      cache.first.shape == object.asObject()->shapeIndex()) {
    if (Value setter = cache.first.slot->as<AccessorPair>()->setter; !setter.isUndefined()) {
      TRY(call(rt, setter, object, {value}));
      return {};
    }
  }
  if (tryStoreByName(rt, object, key, value, {Access::Set, KeyOrigin::Named, Effects::Any}, &cache))
    return {};
  return setUncached(rt, object, key, value, isStrict);
}

bool setNamedPure(Runtime &rt, Value object, PropertyKey key, Value value, PropertyCache &cache) {
  return tryStoreByName(rt, object, key, value, {Access::Set, KeyOrigin::Named, Effects::None},
                        &cache);
}

Result<void> setProperty(Runtime &rt, Value object, PropertyKey key, Value value, bool isStrict) {
  if (tryStoreByKey(rt, object, key, value, Effects::Any))
    return {};
  return setUncached(rt, object, key, value, isStrict);
}

Result<void> setKeyed(Runtime &rt, Value object, Value key, Value value, bool isStrict) {
  if (object.isNullish() && key.isObject()) [[unlikely]]
    return throwTypeError(rt, "Cannot set properties of {} (setting '{}')", object, key);
  return setProperty(rt, object, TRY(toPropertyKey(rt, key)), value, isStrict);
}

bool setKeyedPure(Runtime &rt, Value object, Value key, Value value) {
  return !key.isObject() &&
         tryStoreByKey(rt, object, must(toPropertyKey(rt, key)), value, Effects::None);
}

Result<void> defineNamed(Runtime &rt, Value object, PropertyKey key, Value value,
                         PropertyCache &cache) {
  if (tryStoreByName(rt, object, key, value, {Access::Define, KeyOrigin::Named, Effects::Any},
                     &cache))
    return {};
  return defineUncached(rt, object.asObject(), key, value);
}

Result<void> defineKeyed(Runtime &rt, Value target, Value keyValue, Value value, uint32_t flags) {
  PropertyKey key = TRY(toPropertyKey(rt, keyValue));
  Object *object = target.asObject();
  if (flags == define_flags::Enumerable || key.isPrivate()) {
    if (!key.isIndex() &&
        tryStoreByName(rt, object, key, value, {Access::Define, KeyOrigin::Computed, Effects::Any},
                       nullptr))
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
