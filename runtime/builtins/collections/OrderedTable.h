//===- OrderedTable.h - The hash table behind Map and Set -----------------===//
//
// Entries lie in insertion order, and a deleted one is left as a hole until the table
// is rebuilt. They are found through an open-addressed index of 32-bit slots. A slot
// holds an entry's position and, in its spare bits, part of the hash, so a lookup
// seldom reads an entry other than the one it wants.
//
// Sets are often asked about keys that they lack. So a byte for each slot follows a Set's index,
// with a bit for each key that starts its search there.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "runtime/core/gc/HeapArrays.h"
#include "runtime/core/object/Object.h"

namespace kiln {

struct OrderedTable : Object {
  /// Slots of the index that are tested together.
  static constexpr uint32_t kGroupSize = 4;
  /// The hash of a key that is compared by its bits, and is no double, is the high half of this
  /// times its bits, once `seed` has flipped some of those.
  static constexpr uint64_t kHashFactor = 0x9E3779B97F4A7C15;
  /// The bits of a hash from this one on choose the bit in a byte of a Set's filter.
  static constexpr int kFilterShift = 29;

  /// The values that an entry takes.
  uint32_t stride() const { return kind() == CellKind::Map ? 2 : 1; }
  void clear(Runtime &rt);
  /// Gives an empty table the entries of `source`, which is of the same kind.
  void copyFrom(Runtime &rt, const OrderedTable &source);

  /// Null until the first entry. Element 0 is the array that replaced it, for cursors to follow.
  ValueArray *entries;
  /// Twice as many slots as there is room for entries, and then any filter.
  ByteArray *index;
  /// The process's, where compiled code finds it. Set with the first entry.
  uint64_t seed;
  uint32_t size;
  /// Entries in use, holes included.
  uint32_t used;
  uint32_t indexMask;
  /// All entries before this one are holes.
  uint32_t firstLive;
  bool hasCursors;
};

struct Map : OrderedTable {
  KILN_CELL_KIND(Map)
};
struct Set : OrderedTable {
  KILN_CELL_KIND(Set)
};

/// A place in a table that survives any change to it.
struct TableCursor {
  /// The key of the next entry, with any value after it; null at the end. `owner` is the cell that
  /// holds this cursor, or null if the stack does.
  const Value *advance(Runtime &rt, Cell *owner = nullptr) {
    if (table && (entries == table->entries || catchUp(rt, owner))) [[likely]] {
      while (position < table->used) {
        const Value *entry = entries->data() + 1 + position++ * table->stride();
        if (!entry->isEmpty())
          return entry;
      }
    }
    *this = {};
    return nullptr;
  }
  /// Follows the table to its present entries. Always true.
  bool catchUp(Runtime &rt, Cell *owner);

  /// Null once it has reached the end.
  OrderedTable *table = nullptr;
  /// May be null before the first step.
  ValueArray *entries = nullptr;
  size_t position = 0;
};

/// Equal keys get equal bits, but for strings and BigInts.
inline Value canonicalKey(Value key) {
  return key.isDouble() ? Value::number(key.asDouble() + 0.0) : key;
}

/// The value under `key`, or Empty.
Value mapFind(Runtime &rt, Map *map, Value key);

// Compiled code calls these by name. They run no program code and do not throw.
#pragma clang diagnostic ignored "-Wreturn-type-c-linkage"
extern "C" {
Value kilnMapGet(Runtime &rt, Map *map, Value key);
bool kilnMapHas(Runtime &rt, Map *map, Value key);
void kilnMapSet(Runtime &rt, Map *map, Value key, Value value);
bool kilnMapDelete(Runtime &rt, Map *map, Value key);
bool kilnSetHas(Runtime &rt, Set *set, Value key);
void kilnSetAdd(Runtime &rt, Set *set, Value key);
bool kilnSetDelete(Runtime &rt, Set *set, Value key);
}

} // namespace kiln
