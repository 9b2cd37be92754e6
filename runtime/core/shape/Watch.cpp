//===- Watch.cpp - Assumptions that compiled code and fast paths rely on --===//

#include "runtime/core/shape/Watch.h"

#include "runtime/core/gc/Tracer.h"
#include "runtime/core/object/Array.h"
#include "runtime/core/shape/InlineCache.h"
#include "runtime/core/vm/Tiering.h"

#include <map>

namespace kiln {

using Protector = bool Protectors::*;

struct WatchTable {
  /// A null protector stands for compiled code.
  // gc-safe: only their addresses are used, and sweepWatches drops the dead.
  std::multimap<std::pair<Object *, uint64_t>, Protector> watches;
  std::map<std::pair<Object *, uint64_t>, uint32_t> firings; // gc-safe: likewise.
};

namespace {

void addWatch(Runtime &rt, Object *object, PropertyKey key, Protector protector) {
  if (!rt.watches)
    rt.watches = new WatchTable;
  std::pair place(object, key.encoded().bits());
  auto [first, last] = rt.watches->watches.equal_range(place);
  if (std::none_of(first, last, [&](const auto &watch) { return watch.second == protector; }))
    rt.watches->watches.emplace(place, protector);
  object->storage->flags |= Storage::kHasWatches;
  if (DictionaryEntry *entry = object->storage->find(key))
    entry->setAttributes(entry->attributes() | attribute::kWatched);
}

void notifyTiering(Runtime &rt) {
  if (rt.tiering)
    rt.tiering->assumptionsBroken();
}

/// Fires the watches of `object` whose keys' bits lie in [low, high].
void fireRange(Runtime &rt, Object *object, uint64_t low, uint64_t high) {
  auto &watches = rt.watches->watches;
  auto first = watches.lower_bound({object, low});
  auto last = watches.upper_bound({object, high});
  if (first == last)
    return;
  for (auto watch = first; watch != last; ++watch) {
    if (watch->second)
      rt.protectors.*watch->second = false;
    ++rt.watches->firings[watch->first];
    PropertyKey key = PropertyKey::decode(Value::fromBits(watch->first.second));
    if (DictionaryEntry *entry = object->storage->find(key))
      entry->setAttributes(entry->attributes() & ~attribute::kWatched);
  }
  watches.erase(first, last);
  notifyTiering(rt);
}

} // namespace

uint32_t timesFired(Runtime &rt, Object *object, PropertyKey key) {
  if (!object->hasFlag(Storage::kHasWatches))
    return 0;
  auto found = rt.watches->firings.find({object, key.encoded().bits()});
  return found != rt.watches->firings.end() ? found->second : 0;
}

bool watchProperty(Runtime &rt, Object *object, PropertyKey key) {
  // Each firing makes all compiled code check its claims again.
  constexpr uint32_t kMaxFirings = 64;
  if (timesFired(rt, object, key) >= kMaxFirings || object->intercepts(rt, key) ||
      (object->is<Array>() && key == names::length) ||
      (object->kind() == CellKind::Object && !object->isDictionary()))
    return false;
  object->materialize(rt);
  object->convertToDictionary(rt);

  // A cached store to a global variable would bypass the watch.
  if (!isWatched(rt, object, key) && rt.realm->isIntrinsic(object, IntrinsicId::Global))
    invalidateDependentCaches(rt, key);
  addWatch(rt, object, key, nullptr);
  return true;
}

bool watchLookup(Runtime &rt, Object *object, PropertyKey key) {
  for (; object; object = object->prototype(rt)) {
    if (!watchProperty(rt, object, key))
      return false;
    if (object->findSlot(rt, key))
      break;
  }
  return true;
}

void breakProtector(Runtime &rt, Protector protector) {
  if (rt.protectors.*protector) {
    rt.protectors.*protector = false;
    notifyTiering(rt);
  }
}

void noteIndexedPrototype(Runtime &rt, const Object *prototype) {
  breakProtector(rt, &Protectors::noIndexedPrototypes);
  if (!rt.protectors.usualArrayPrototypes ||
      rt.mainRealm.isIntrinsic(prototype, IntrinsicId::ArrayPrototype) ||
      rt.mainRealm.isIntrinsic(prototype, IntrinsicId::ObjectPrototype))
    breakProtector(rt, &Protectors::arraysInheritNoElements);
}

void noteUnusualArrays(Runtime &rt) {
  // No compiled code relies on this one.
  rt.protectors.usualArrayPrototypes = false;
  if (!rt.protectors.noIndexedPrototypes)
    breakProtector(rt, &Protectors::arraysInheritNoElements);
}

void armProtectors(Runtime &rt, IntrinsicId id, Object *object) {
  auto watch = [&](std::initializer_list<PropertyKey> keys,
                   std::initializer_list<Protector> protectors) {
    for (PropertyKey key : keys) {
      rt.heap.makePermanent(key.encoded().asCell());
      for (Protector protector : protectors)
        addWatch(rt, object, key, protector);
    }
  };
  using P = Protectors;
  switch (id) {
  case IntrinsicId::ObjectPrototype:
  case IntrinsicId::IteratorPrototype:
    if (id == IntrinsicId::ObjectPrototype)
      watch({names::value, names::writable, names::get, names::set, names::enumerable,
             names::configurable},
            {&P::plainDescriptors});
    else
      watch({symbols::iterator}, {&P::arrayIteration, &P::mapIteration, &P::setIteration});
    return watch({names::return_}, {&P::arrayIteration, &P::typedArrayIteration,
                                    &P::stringIteration, &P::mapIteration, &P::setIteration});
  case IntrinsicId::Array:
    return watch({symbols::species}, {&P::arraySpecies});
  case IntrinsicId::ArrayPrototype:
    watch({names::constructor}, {&P::arraySpecies});
    return watch({symbols::iterator}, {&P::arrayIteration});
  case IntrinsicId::RegExp:
    return watch({symbols::species}, {&P::regExpMethods});
  case IntrinsicId::RegExpPrototype:
    for (const char *name : {"exec", "flags", "hasIndices", "global", "ignoreCase", "multiline",
                             "dotAll", "unicode", "unicodeSets", "sticky", "constructor"})
      watch({keyFromLatin1(rt, name)}, {&P::regExpMethods});
    return watch(
        {symbols::match, symbols::matchAll, symbols::replace, symbols::search, symbols::split},
        {&P::regExpMethods});
  case IntrinsicId::Promise:
    return watch({symbols::species}, {&P::promiseMethods});
  case IntrinsicId::PromisePrototype:
    return watch({names::then, names::constructor}, {&P::promiseMethods});
  case IntrinsicId::StringPrototype:
    return watch({symbols::iterator}, {&P::stringIteration});
  case IntrinsicId::MapPrototype:
    return watch({symbols::iterator}, {&P::mapIteration});
  case IntrinsicId::SetPrototype:
    return watch({symbols::iterator}, {&P::setIteration});
  case IntrinsicId::ArrayIteratorPrototype:
    return watch({names::next, names::return_, symbols::iterator},
                 {&P::arrayIteration, &P::typedArrayIteration});
  case IntrinsicId::StringIteratorPrototype:
    return watch({names::next, names::return_}, {&P::stringIteration});
  case IntrinsicId::MapIteratorPrototype:
    return watch({names::next, names::return_, symbols::iterator}, {&P::mapIteration});
  case IntrinsicId::SetIteratorPrototype:
    return watch({names::next, names::return_, symbols::iterator}, {&P::setIteration});
  default:
    if (id == IntrinsicId::TypedArrayPrototype || id == IntrinsicId::BufferPrototype ||
        (id >= IntrinsicId::Int8ArrayPrototype && id <= IntrinsicId::BigUint64ArrayPrototype)) {
      watch({symbols::iterator}, {&P::typedArrayIteration});
      watch({names::length}, {&P::typedArrayLength});
    }
  }
}

bool isWatched(Runtime &rt, Object *object, PropertyKey key) {
  return object->hasFlag(Storage::kHasWatches) &&
         rt.watches->watches.contains({object, key.encoded().bits()});
}

void fireWatch(Runtime &rt, Object *object, PropertyKey key) {
  fireRange(rt, object, key.encoded().bits(), key.encoded().bits());
}

/// Until then, a dead place's entries may pass to a new one at its address, which is only cautious.
void sweepWatches(Runtime &rt, const Tracer &tracer) {
  if (!rt.watches)
    return;
  auto isDead = [&](const auto &entry) {
    return !tracer.isLive(entry.first.first) || !tracer.isLive(Value::fromBits(entry.first.second));
  };
  std::erase_if(rt.watches->watches, isDead);
  std::erase_if(rt.watches->firings, isDead);
}

void fireAllWatches(Runtime &rt, Object *object) { fireRange(rt, object, 0, UINT64_MAX); }

} // namespace kiln
