//===- InlineCache.h - Caches of property accesses, as data ---------------===//
//
// A cache is valid when zeroed, and is not traced: once filled it is on a list, through
// which entries are dropped when a prototype changes or a shape dies. So it must not move,
// or be freed before forgetCaches. One cache serves one key, and one of get, set, define or
// global access.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "runtime/core/value/PropertyKey.h"

#include <span>

namespace kiln {

enum class CacheAction : uint8_t {
  None,
  /// An own data property in slot `position`.
  InlineSlot,
  OutOfLineSlot,
  /// The receiver is a dictionary, which last had the key at entry `position`.
  DictionaryEntry,
  /// An own accessor, property `position` of the layout.
  OwnAccessor,
  ArrayLength,
  StringLength,
  // The rest depend on the prototype chain.
  TypedArrayLength,
  /// `slot` is a data property of a prototype, or a global.
  InheritedSlot,
  /// `slot` holds an AccessorPair.
  InheritedAccessor,
  Missing,
  /// Adds a property in slot `position`, which gives `next`.
  AddInline,
  AddOutOfLine,
};

struct CacheEntry {
  ShapeIndex shape;
  CacheAction action;
  uint16_t position;
  union {
    Value *slot;
    struct {
      LayoutIndex layout;
      ShapeIndex shape;
    } next;
  };
};

struct PropertyCache {
  static constexpr uint32_t kMoreEntries = 3;

  /// If a cell's Cell::layoutWord is this, the property is the own data property at `byteOffset`.
  uint32_t layoutWord;
  uint32_t byteOffset;
  union {
    CacheEntry first;
    /// For NewObject. The unit keeps its shape.
    struct {
      uint64_t header;
      uint32_t inlineCapacity;
    } literal;
    /// For GetTemplate.
    Object *templateObject;
  };
  /// Further entries, or null. When all are taken, the global cache serves.
  CacheEntry *more;
  bool isListed;
  bool isListedAsDependent;
  bool isMegamorphic;
  /// Where compiled code reads many shapes often, `more` becomes a table that it indexes by these
  /// bits of the shape. Else 0.
  uint16_t tableMask;
  /// Towards making or growing that table.
  uint16_t misses;

  std::span<CacheEntry> moreEntries() const {
    return {more, more == nullptr ? 0 : tableMask != 0 ? tableMask + 1U : kMoreEntries};
  }
};

void initializeCaches(Runtime &rt);
/// Drops every entry that depends on a prototype chain or on the global object.
void invalidateDependentCaches(Runtime &rt);
/// The same, but it may spare the entries of other keys.
void invalidateDependentCaches(Runtime &rt, PropertyKey key);
/// Drops the entries of shapes and layouts that have been freed.
void sweepCaches(Runtime &rt);
/// Drops every entry that adds a property.
void dropCachedAdditions(Runtime &rt);
/// Empties a cache of a property access.
void clearCache(PropertyCache &cache);
/// Takes these caches off all lists, so that they can be freed.
void forgetCaches(Runtime &rt, std::span<const std::span<PropertyCache>> groups);

} // namespace kiln
