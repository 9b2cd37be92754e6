//===- CacheFilling.h - What reads and writes of properties share ---------===//
#pragma once

#include "runtime/core/object/Array.h"
#include "runtime/core/object/CacheState.h"
#include "runtime/core/vm/Errors.h"

namespace kiln {

inline CacheEntry ownEntry(Runtime &rt, Object *object, const PropertySlot &slot) {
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
inline bool findInherited(Runtime &rt, Object *prototype, PropertyKey key, PropertySlot &slot) {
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

inline void recordAtSite(Runtime &rt, PropertyCache *cache, Value receiver, PropertyKey key,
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
inline PropertySlot findInDictionary(Runtime &rt, Object *object, PropertyKey key,
                                     PropertyCache *cache) {
  PropertySlot slot = object->findSlot(rt, key);
  if (slot && cache && slot.position <= UINT16_MAX)
    recordAtSite(rt, cache, object, key,
                 {object->shapeIndex(),
                  CacheAction::DictionaryEntry,
                  static_cast<uint16_t>(slot.position),
                  {}});
  return slot;
}

/// Dictionaries of all kinds share their shapes, so no entry can speak for these.
inline bool hasVirtualProperty(Runtime &rt, Object *object, PropertyKey key) {
  return (key == names::length && object->is<Array>()) || object->intercepts(rt, key);
}

inline Thrown throwMissingPrivate(Runtime &rt, PropertyKey key, const char *format) {
  String *description = key.asSymbol()->description;
  // The brand of a class's private methods is named after the class.
  if (description->length == 0 || description->flatten(rt)->at(0) != '#')
    return throwTypeError(rt, "Receiver must be an instance of class {}",
                          description->length == 0 ? atomize(rt, "anonymous") : description);
  return throwTypeError(rt, format, description);
}

} // namespace kiln
