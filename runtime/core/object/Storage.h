//===- Storage.h - The out-of-line part of an object ----------------------===//
//
// Holds the named properties that do not fit inline, and reaches the indexed ones. In
// dictionary mode its slots are (key, value, attributes) entries in insertion order,
// followed by a hash index; sparse indexed properties are entries too.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "runtime/core/shape/Shape.h"

namespace kiln {

struct Array;

struct DictionaryEntry {
  PropertyKey key() const { return PropertyKey::decode(encodedKey); }
  bool isDeleted() const { return encodedKey.isEmpty(); }
  Attributes attributes() const { return static_cast<Attributes>(encodedAttributes.asInt32()); }
  void setAttributes(Attributes attributes) { encodedAttributes = Value::int32(attributes); }

  Value encodedKey;
  Value value;
  Value encodedAttributes;
};

struct Storage : Cell {
  KILN_CELL_KIND(Storage)
  enum Flag : uint16_t {
    /// Of an array.
    kReadOnlyLength = 1,
    // The rest are only set in dictionary mode.
    kNotExtensible = 2,
    /// Indexed properties are dictionary entries.
    kSparse = 4,
    /// Some indexed entry is not plain, or was not.
    kSpecialElements = 8,
    /// The properties of `intrinsic` are not defined yet.
    kUnpopulated = 16,
    /// An inline cache depends on which keys it has, and where.
    kCachedThrough = 32,
    kHasWatches = 64,
    /// Some entry is enumerable, or was.
    kHasEnumerable = 128,
  };

  /// These take over the flags and the elements of `previous`, which may be null.
  static Storage *create(Runtime &rt, uint32_t slotCount, const Storage *previous);
  static Storage *createDictionary(Runtime &rt, uint32_t entryCount, const Storage *previous);

  Value *slots() { return reinterpret_cast<Value *>(this + 1); }

  // Dictionary mode.
  struct Index {
    /// Entries in use, deleted ones included.
    uint32_t used;
    uint32_t live;
    uint32_t mask;
    /// Each is an entry's position plus 1, or 0.
    uint32_t *buckets() { return &mask + 1; }
  };
  Index &index() { return *reinterpret_cast<Index *>(slots() + slotCount); }
  std::span<DictionaryEntry> entries() {
    return {reinterpret_cast<DictionaryEntry *>(slots()), index().used};
  }
  DictionaryEntry *find(PropertyKey key) {
    Index &table = index();
    for (uint32_t i = key.hash();; ++i) {
      uint32_t position = table.buckets()[i & table.mask];
      if (position == 0)
        return nullptr;
      if (DictionaryEntry &entry = entries()[position - 1]; entry.key() == key)
        return &entry;
    }
  }
  bool isFull() { return index().used * 3 == slotCount; }
  /// The key is absent and the table is not full.
  void append(Runtime &rt, PropertyKey key, Value value, Attributes attributes);
  void remove(DictionaryEntry &entry);
  /// A copy without the deleted entries, and with room for more.
  Storage *rehashed(Runtime &rt);

  uint32_t slotCount;
  uint16_t flags;
  uint16_t intrinsic;
  /// The dense indexed properties of an object that is not an array, or null.
  Array *elements;
};

} // namespace kiln
