//===- InlineCache.cpp - Filling and invalidating inline caches -----------===//

#include "runtime/core/object/CacheState.h"
#include "runtime/core/object/Object.h"
#include "runtime/core/vm/Tiering.h"

#include <cstdlib>

namespace kiln {
namespace {

bool dependsOnPrototypes(const CacheEntry &entry) {
  return entry.action >= CacheAction::TypedArrayLength;
}

void addToList(CacheState::CacheList *&list, PropertyCache &cache, bool &isListed) {
  if (isListed)
    return;
  if (!list)
    list = new CacheState::CacheList;
  list->push_back(&cache);
  isListed = true;
}

template <typename Predicate> void dropEntries(PropertyCache &cache, Predicate isStale) {
  auto drop = [&](CacheEntry &entry) {
    if (isStale(entry)) {
      entry = {};
      cache.isMegamorphic = cache.tableMask != 0;
    }
  };
  drop(cache.first);
  std::ranges::for_each(cache.moreEntries(), drop);
}

void traceChange(Runtime &rt, const PropertyCache &cache, PropertyKey key,
                 const CacheEntry &entry) {
  static constexpr const char *kActions[] = {"uncached",
                                             "own field",
                                             "own field, out of line",
                                             "dictionary entry",
                                             "own accessor",
                                             "array length",
                                             "string length",
                                             "typed array length",
                                             "inherited",
                                             "inherited accessor",
                                             "missing",
                                             "adds a field",
                                             "adds a field, out of line"};
  static_assert(std::size(kActions) == static_cast<size_t>(CacheAction::AddOutOfLine) + 1);
  size_t shapes = cache.first.shape != 0 ? 1 : 0;
  for (const CacheEntry &other : cache.moreEntries())
    shapes += other.shape != 0 ? 1 : 0;
  String *name = key.isSymbol() ? key.asSymbol()->description : key.asString();
  std::string state = cache.isMegamorphic ? "megamorphic"
                      : shapes == 1       ? "monomorphic"
                                          : "polymorphic, " + std::to_string(shapes) + " shapes";
  if (rt.tiering)
    rt.tiering->traceCache("." + name->toUtf8(rt) + " is " + state + " (" +
                           kActions[static_cast<size_t>(entry.action)] + ")");
}

void invalidateGroup(CacheState &state, size_t group) {
  ++state.epochs[group];
  ++state.changeCount;
  if (!state.dependents[group])
    return;
  for (PropertyCache *cache : *state.dependents[group]) {
    dropEntries(*cache, dependsOnPrototypes);
    cache->isListedAsDependent = false;
  }
  state.dependents[group]->clear();
}

} // namespace

void initializeCaches(Runtime &rt) {
  // Its pages are untouched until they are used.
  rt.caches = static_cast<CacheState *>(std::calloc(1, sizeof(CacheState)));
  if (!rt.caches)
    exitOutOfMemory();
}

void CacheState::addToSite(PropertyCache &cache, PropertyKey key, const CacheEntry &entry) {
  CacheEntry *room = findEntry(cache, entry.shape);
  if (!room && cache.first.shape != 0 && !cache.more)
    cache.more = new CacheEntry[PropertyCache::kMoreEntries]{};
  if (!room)
    room = findEntry(cache, 0);
  bool isNew = !room || room->shape == 0;
  if (room)
    *room = entry;
  else
    cache.isMegamorphic = true;
  if (isNew && kilnRuntime.options.traceCaches) [[unlikely]]
    traceChange(kilnRuntime, cache, key, entry);
  if (!room)
    return;
  addToList(filled, cache, cache.isListed);
  if (dependsOnPrototypes(entry))
    addToList(dependents[groupOf(key)], cache, cache.isListedAsDependent);
}

void CacheState::addToTable(PropertyCache &cache, PropertyKey key, const CacheEntry &entry) {
  constexpr uint32_t kFirstSize = 16;
  constexpr uint32_t kMaxSize = 1024;
  constexpr uint32_t kMissesPerEntry = 16;
  uint32_t larger = std::max(kFirstSize, 2 * (cache.tableMask + 1U));
  if (larger <= kMaxSize && ++cache.misses >= larger * kMissesPerEntry) {
    delete[] cache.more;
    cache.more = new CacheEntry[larger]{};
    cache.tableMask = larger - 1;
    cache.misses = 0;
  }
  if (cache.tableMask == 0)
    return;
  cache.more[entry.shape & cache.tableMask] = entry;
  if (dependsOnPrototypes(entry))
    addToList(dependents[groupOf(key)], cache, cache.isListedAsDependent);
}

void invalidateDependentCaches(Runtime &rt) {
  for (size_t group = 0; group < CacheState::kKeyGroupCount; ++group)
    invalidateGroup(*rt.caches, group);
}

void invalidateDependentCaches(Runtime &rt, PropertyKey key) {
  invalidateGroup(*rt.caches, CacheState::groupOf(key));
}

void clearCache(PropertyCache &cache) {
  cache.layoutWord = 0;
  dropEntries(cache, [](const CacheEntry &) { return true; });
}

void forgetCaches(Runtime &rt, std::span<const std::span<PropertyCache>> groups) {
  for (std::span<PropertyCache> caches : groups) {
    for (PropertyCache &cache : caches) {
      delete[] cache.more;
      cache = {};
    }
  }
  auto prune = [](CacheState::CacheList *list) {
    if (list)
      std::erase_if(*list, [](const PropertyCache *cache) { return !cache->isListed; });
  };
  prune(rt.caches->filled);
  std::ranges::for_each(rt.caches->dependents, prune);
}

void dropCachedAdditions(Runtime &rt) {
  CacheState &state = *rt.caches;
  ++state.changeCount;
  for (uint32_t &epoch : state.epochs)
    ++epoch;
  if (state.filled)
    for (PropertyCache *cache : *state.filled)
      dropEntries(*cache,
                  [](const CacheEntry &entry) { return entry.action >= CacheAction::AddInline; });
}

void sweepCaches(Runtime &rt) {
  CacheState &state = *rt.caches;
  ++state.changeCount;
  for (uint32_t &epoch : state.epochs)
    ++epoch;
  ++state.ancestorEpoch;
  if (!state.filled)
    return;
  for (PropertyCache *cache : *state.filled) {
    if (rt.shapes.isFreeLayout(cache->layoutWord >> Cell::kLayoutShift))
      cache->layoutWord = 0;
    dropEntries(*cache, [&](const CacheEntry &entry) {
      return rt.shapes.isFree(entry.shape) ||
             (entry.action >= CacheAction::AddInline && rt.shapes.isFree(entry.next.shape));
    });
  }
}

} // namespace kiln
