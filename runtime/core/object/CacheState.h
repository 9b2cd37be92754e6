//===- CacheState.h - Filling inline caches, and the global cache ---------===//
#pragma once

#include "runtime/core/shape/InlineCache.h"
#include "runtime/core/state/Runtime.h"

namespace kiln {

enum class Access : uint8_t { Get, Set, Define };

/// Valid when zeroed.
struct CacheState {
  static constexpr size_t kGlobalEntryCount = 2048;
  static constexpr size_t kShapeFactor = 61;
  static constexpr size_t kAncestorEntryCount = 2048;
  static constexpr int kAncestorShift = 3;
  /// Dependence on prototypes is tracked by a hash of the key.
  static constexpr size_t kKeyGroupCount = 512;
  static size_t groupOf(PropertyKey key) { return hashOf(key) % kKeyGroupCount; }
  /// Collisions only cost misses here, so this need not be seeded.
  static size_t hashOf(PropertyKey key) { return key.encoded().bits() / 8; }

  struct GlobalEntry {
    CacheEntry entry;
    /// gc-safe: only compared. No cached shape has a key that reuses a dead one's address.
    PropertyKey key;
    uint32_t epoch;
  };
  GlobalEntry &globalEntry(Access access, ShapeIndex shape, PropertyKey key) {
    return global[static_cast<size_t>(access)]
                 [(hashOf(key) + shape * kShapeFactor) % kGlobalEntryCount];
  }
  /// Null if it has none.
  const CacheEntry *findGlobal(Access access, ShapeIndex shape, PropertyKey key) {
    GlobalEntry &found = globalEntry(access, shape, key);
    bool isHit =
        found.key == key && found.entry.shape == shape && found.epoch == epochs[groupOf(key)];
    return isHit ? &found.entry : nullptr;
  }
  void addGlobal(Access access, PropertyKey key, const CacheEntry &entry) {
    globalEntry(access, entry.shape, key) = {entry, key, epochs[groupOf(key)]};
  }
  /// Adds `entry` to the cache of one instruction, if that has room.
  void addToSite(PropertyCache &cache, PropertyKey key, const CacheEntry &entry);

  /// After compiled code has missed in a megamorphic cache.
  void addToTable(PropertyCache &cache, PropertyKey key, const CacheEntry &entry);

  /// Whether objects of `shape` inherit from `prototype`. One that reuses a dead prototype's
  /// address is in no older chain, so its answer is no too.
  struct AncestorEntry {
    const Object *prototype; // gc-safe: only compared.
    uint64_t epoch;
    ShapeIndex shape;
    bool isAncestor;
  };
  AncestorEntry &ancestorEntry(ShapeIndex shape, const Object *prototype) {
    return ancestors[((reinterpret_cast<uintptr_t>(prototype) >> kAncestorShift) + shape) %
                     kAncestorEntryCount];
  }

  /// Spreading an object of `sourceLayout` into one of `shape` appends all its properties. The
  /// epoch is that of group 0, which rises whenever all do.
  struct CopyEntry {
    ShapeIndex shape;
    LayoutIndex sourceLayout;
    LayoutIndex nextLayout;
    ShapeIndex nextShape;
    uint32_t epoch;
  };
  CopyEntry &copyEntry(ShapeIndex shape, LayoutIndex sourceLayout) {
    return copies[(shape * 61 + sourceLayout) % std::size(copies)];
  }

  using CacheList = std::vector<PropertyCache *>;
  /// These two are null until needed.
  CacheList *filled;
  CacheList *dependents[kKeyGroupCount];
  uint32_t epochs[kKeyGroupCount];
  /// Grows when a prototype's own prototype changes, and when shapes are freed.
  uint64_t ancestorEpoch;
  /// Grows whenever any of `epochs` does.
  uint64_t changeCount;
  GlobalEntry global[3][kGlobalEntryCount];
  AncestorEntry ancestors[kAncestorEntryCount];
  CopyEntry copies[256];
};

/// The entry of `cache` for `shape`, or null.
inline CacheEntry *findEntry(PropertyCache &cache, ShapeIndex shape) {
  if (cache.first.shape == shape)
    return &cache.first;
  if (cache.more)
    for (CacheEntry &entry : std::span(cache.more, PropertyCache::kMoreEntries))
      if (entry.shape == shape)
        return &entry;
  return nullptr;
}

} // namespace kiln
