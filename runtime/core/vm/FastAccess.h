//===- FastAccess.h - The fast paths of property instructions -------------===//
//
// Shared by the interpreter's handlers and the functions behind them.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "runtime/core/object/Array.h"
#include "runtime/core/object/CacheState.h"
#include "runtime/core/object/TypedArray.h"

namespace kiln {

/// A dense element, a number of a typed array or a Latin-1 character; else Empty.
[[gnu::always_inline]] inline Value loadElement(Value receiver, uint32_t index) {
  if (!receiver.isCell())
    return Value::empty();
  CellKind kind = receiver.asCell()->kind();
  if (isArrayKind(kind)) [[likely]]
    return receiver.as<Array>()->elementOrEmpty(index);
  if (isTypedArrayKind(kind)) {
    auto *array = receiver.as<TypedArray>();
    if (index >= array->length || isBigIntArrayKind(kind))
      return Value::empty();
    return loadNumberElement(kind, array->data + size_t{index} * elementSizeOf(kind));
  }
  if (kind == CellKind::String) {
    String *string = receiver.asString();
    bool isAtHand = index < string->length && string->isFlat() && !string->isTwoByte();
    return isAtHand ? characterString(string->latin1Chars()[index]) : Value::empty();
  }
  // An object with hooks may have other values than its elements say.
  Storage *storage = kind == CellKind::Object || kind == CellKind::Arguments
                         ? receiver.asObject()->storage
                         : nullptr;
  return storage && storage->elements ? storage->elements->elementOrEmpty(index) : Value::empty();
}

/// Overwrites an element of a dense array, or stores a number in a typed array.
[[gnu::always_inline]] inline bool tryStoreElement(Runtime &rt, Value receiver, uint32_t index,
                                                   Value value) {
  if (!receiver.isCell())
    return false;
  CellKind kind = receiver.asCell()->kind();
  if (isDenseArrayKind(kind)) [[likely]] {
    auto *array = receiver.as<Array>();
    if (index >= array->length || (isHoleyKind(kind) && !rt.protectors.arraysInheritNoElements))
      return false;
    array->setElement(rt, index, value);
    return true;
  }
  if (!isTypedArrayKind(kind) || isBigIntArrayKind(kind) || !value.isNumber())
    return false;
  auto *array = receiver.as<TypedArray>();
  if (index < array->length)
    storeNumberElement(kind, array->data + size_t{index} * elementSizeOf(kind), value);
  return true;
}

/// Empty if it would have to run program code.
Value getPropertyPure(Runtime &rt, Value object, PropertyKey key);
/// [[HasProperty]] through the global cache. `key` is not an index.
Result<bool> hasNamedProperty(Runtime &rt, Object *object, PropertyKey key);
/// The same, or Empty if a hook has the answer.
Value hasNamedPure(Runtime &rt, Object *object, PropertyKey key);

/// The entry of `key` in a dictionary, if it still is where `hint` says; else null.
inline DictionaryEntry *entryAtHint(Object *object, PropertyKey key, const CacheEntry &hint) {
  // Unused entries are zeroed, so they match no key.
  Storage *storage = object->storage;
  auto *entry = reinterpret_cast<DictionaryEntry *>(storage->slots()) + hint.position;
  return hint.position * 3U < storage->slotCount && entry->key() == key ? entry : nullptr;
}

/// Empty unless the entry, which may be null, gives the value with no more than loads.
[[gnu::always_inline]] inline Value tryLoadByEntry(Value receiver, const CacheEntry *entry) {
  Object *object = receiver.asObject();
  if (!entry)
    return Value::empty();
  if (entry->action == CacheAction::InlineSlot)
    return object->inlineSlots()[entry->position];
  if (entry->action == CacheAction::InheritedSlot)
    return *entry->slot;
  if (entry->action == CacheAction::OutOfLineSlot)
    return object->storage->slots()[entry->position];
  if (entry->action == CacheAction::ArrayLength)
    return Value::integer(object->as<Array>()->length);
  if (entry->action == CacheAction::StringLength)
    return Value::int32(static_cast<int32_t>(receiver.asString()->length));
  return entry->action == CacheAction::Missing ? Value::undefined() : Value::empty();
}

[[gnu::always_inline]] inline Value tryCachedLoad(Value receiver, PropertyCache &cache) {
  if (receiver.isObject()) [[likely]]
    return tryLoadByEntry(receiver, findEntry(cache, receiver.asObject()->shapeIndex()));
  return tryLoadByEntry(receiver, receiver.isString() ? findEntry(cache, kStringShape) : nullptr);
}

/// The same through the global cache, and for a plain property of a dictionary.
[[gnu::always_inline]] inline Value tryGlobalLoad(Runtime &rt, Value receiver, PropertyKey key) {
  if (!receiver.isObject())
    return Value::empty();
  Object *object = receiver.asObject();
  if (!object->isDictionary())
    return tryLoadByEntry(receiver, rt.caches->findGlobal(Access::Get, object->shapeIndex(), key));
  const DictionaryEntry *found = object->storage->find(key);
  return found && !(found->attributes() & (attribute::kAccessor | attribute::kLazy))
             ? found->value
             : Value::empty();
}

/// Whether it is an ordinary dictionary that is sure to inherit nothing under the name `key`.
inline bool isMapWithoutInherited(Runtime &rt, Object *object, PropertyKey key) {
  if (object->kind() != CellKind::Object || !object->isDictionary() ||
      object->hasFlag(Storage::kUnpopulated))
    return false;
  Object *prototype = object->prototype(rt);
  return !prototype ||
         (rt.mainRealm.isIntrinsic(prototype, IntrinsicId::ObjectPrototype) &&
          !prototype->hasFlag(Storage::kUnpopulated) && !prototype->storage->find(key));
}

/// What most accesses find, which takes no call and so no native frame; else Empty.
[[gnu::always_inline]] inline Value tryLoad(Runtime &rt, Value receiver, PropertyKey key,
                                            PropertyCache &cache) {
  return cache.isMegamorphic ? tryGlobalLoad(rt, receiver, key) : tryCachedLoad(receiver, cache);
}

/// `entry` is for the object's shape. Returns false if it takes more than a store.
[[gnu::always_inline]] inline bool tryCachedStore(Runtime &rt, Object *object, PropertyKey key,
                                                  Value value, const CacheEntry &entry) {
  Storage *storage = object->storage;
  switch (entry.action) {
  case CacheAction::AddInline:
    object->setShape(entry.next.layout, entry.next.shape);
    [[fallthrough]];
  case CacheAction::InlineSlot:
    rt.heap.store(object, object->inlineSlots()[entry.position], value);
    return true;
  case CacheAction::AddOutOfLine:
    if (!storage || entry.position >= storage->slotCount)
      return false;
    object->setShape(entry.next.layout, entry.next.shape);
    [[fallthrough]];
  case CacheAction::OutOfLineSlot:
    rt.heap.store(storage, storage->slots()[entry.position], value);
    return true;
  case CacheAction::DictionaryEntry: {
    constexpr Attributes kDecisive = attribute::kWritable | attribute::kWatched | attribute::kLazy;
    DictionaryEntry *found = entryAtHint(object, key, entry);
    if (!found || (found->attributes() & kDecisive) != attribute::kWritable)
      return false;
    rt.heap.store(storage, found->value, value);
    return true;
  }
  default:
    return false;
  }
}

} // namespace kiln
