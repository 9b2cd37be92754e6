//===- OrderedTable.cpp - Finding, adding and removing entries ------------===//
//
// A slot of the index is 0 when free, `indexMask` when its entry was deleted, and
// otherwise the hash's bits above the mask plus the entry's position plus 1. Slots are
// tested in groups of four, which fill from the front, so that the branches of a search
// seldom depend on its key.
//
//===----------------------------------------------------------------------===//

#include "runtime/builtins/collections/OrderedTable.h"

#include "runtime/builtins/collections/Collections.h"
#include "runtime/core/bigint/BigInt.h"
#include "runtime/core/gc/Tracer.h"
#include "runtime/core/string/ByteVector.h"
#include "runtime/core/vm/Conversions.h"

#include <cstring>

namespace kiln {
namespace {

constexpr uint32_t kMinCapacity = 8;
constexpr uint32_t kGroupSize = OrderedTable::kGroupSize;
static_assert(sizeof(WordVector) == kGroupSize * sizeof(uint32_t));

/// A bit for each slot of which the comparison holds.
template <typename Comparison> uint32_t slotsWhere(Comparison holds) {
  return _mm_movemask_ps(std::bit_cast<__m128>(holds));
}

/// Keys are mostly short, and then two overlapping words are quicker than a call of memcmp.
[[gnu::always_inline]] inline bool equalBytes(const uint8_t *a, const uint8_t *b, size_t length) {
  auto endsMatch = [&]<size_t Width>() {
    return std::memcmp(a, b, Width) == 0 &&
           std::memcmp(a + length - Width, b + length - Width, Width) == 0;
  };
  if (length > 16 || length < 2)
    return std::memcmp(a, b, length) == 0;
  if (length >= 8)
    return endsMatch.template operator()<8>();
  return length >= 4 ? endsMatch.template operator()<4>() : endsMatch.template operator()<2>();
}

// The three ways of comparing keys. Each has its own copy of the search loop.
struct IdentityKey {
  uint32_t hash(Runtime &) const {
    return value.isDouble() ? hashWord(value.bits())
                            : (value.bits() ^ kHashSeed.word) * OrderedTable::kHashFactor >> 32;
  }
  bool matches(Runtime &, Value other) const { return other == value; }
  Value value;
};
struct StringKey {
  uint32_t hash(Runtime &rt) const { return value.asString()->flatten(rt)->hash(rt); }
  /// Both strings are flat, since they have been hashed.
  [[gnu::always_inline]] bool matches(Runtime &rt, Value other) const {
    if (other == value)
      return true;
    String *a = value.asString();
    String *b = other.asString();
    if (!other.isString() || a->length != b->length)
      return false;
    if ((a->flags() | b->flags()) & String::kTwoByte) [[unlikely]]
      return equalStringContents(rt, a, b);
    return equalBytes(a->latin1Chars(), b->latin1Chars(), a->length);
  }
  Value value;
};
struct BigIntKey {
  uint32_t hash(Runtime &rt) const { return value.as<BigInt>()->hash(); }
  bool matches(Runtime &rt, Value other) const { return strictEquals(rt, value, other); }
  Value value;
};

/// Calls `Operation::run` for the kind of key. Each is a function of its own, so that the simple
/// kinds do not pay for the registers of the others.
template <typename Operation, typename... Rest>
[[gnu::always_inline]] inline auto withKey(Runtime &rt, OrderedTable *table, Value key,
                                           Rest... rest) {
  if (key.isCell()) {
    if (key.asCell()->kind() == CellKind::String)
      return Operation::run(rt, table, StringKey{key}, rest...);
    if (key.asCell()->kind() == CellKind::BigInt) [[unlikely]]
      return Operation::run(rt, table, BigIntKey{key}, rest...);
  } else if (!key.isInt32()) [[unlikely]] {
    key = canonicalKey(key);
  }
  return Operation::run(rt, table, IdentityKey{key}, rest...);
}

uint32_t hashOfKey(Runtime &rt, Value key) {
  return key.isString()   ? StringKey{key}.hash(rt)
         : key.isBigInt() ? BigIntKey{key}.hash(rt)
                          : IdentityKey{key}.hash(rt);
}

struct Found {
  /// Null if the key is absent.
  Value *entry;
  uint32_t *slot;
};

/// The table has entries.
template <uint32_t Stride, typename Key>
[[gnu::always_inline]] inline Found search(Runtime &rt, OrderedTable *table, Key key,
                                           uint32_t hash) {
  uint32_t mask = table->indexMask;
  auto *slots = table->index->data<uint32_t>();
  for (uint32_t i = hash & -kGroupSize;; i += kGroupSize) {
    uint32_t *group = &slots[i & mask];
    // A position results only if the hash bits agree, and the slot is neither free nor deleted.
    WordVector positions = (loadVector<WordVector>(group) ^ (hash & ~mask)) - 1;
    for (uint32_t found = slotsWhere(positions <= mask - 2); found != 0; found &= found - 1) {
      uint32_t *slot = group + std::countr_zero(found);
      Value *entry = table->entries->data() + 1 + size_t{(*slot & mask) - 1} * Stride;
      if (key.matches(rt, *entry)) [[likely]]
        return {entry, slot};
    }
    if (group[kGroupSize - 1] == 0) [[likely]]
      return {};
  }
}

/// Taking the slots of deleted entries keeps a key that comes and goes from lengthening its chain.
[[gnu::always_inline]] inline void addToIndex(uint32_t *slots, uint32_t mask, uint32_t hash,
                                              uint32_t position, bool hasFilter) {
  if (hasFilter)
    reinterpret_cast<uint8_t *>(slots + mask + 1)[hash & mask] |=
        1 << (hash >> OrderedTable::kFilterShift);
  for (uint32_t i = hash & -kGroupSize;; i += kGroupSize) {
    auto group = loadVector<WordVector>(&slots[i & mask]);
    if (uint32_t unused = slotsWhere((group == 0) | (group == mask))) [[likely]] {
      // Storing the whole group lets the next load of it take the stored value at once.
      WordVector entry = WordVector{} + ((hash & ~mask) | (position + 1));
      storeVector(&slots[i & mask], WordVector{1, 2, 4, 8} == (unused & -unused) ? entry : group);
      return;
    }
  }
}

size_t bytesPerSlot(const OrderedTable *table) { return sizeof(uint32_t) + table->is<Set>(); }

void adopt(Runtime &rt, OrderedTable *table, ValueArray *entries, ByteArray *index) {
  if (table->hasCursors && table->entries)
    rt.heap.store(table->entries, table->entries->data()[0], entries);
  rt.heap.writeBarrierAll(entries);
  rt.heap.store(table, table->entries, entries);
  rt.heap.store(table, table->index, index);
  table->indexMask = (entries->length - 1) * (2 / table->stride()) - 1;
  table->firstLive = 0;
  table->seed = kHashSeed.word;
}

/// Drops the holes, and leaves room for more entries: at least for `wanted` in all.
[[gnu::noinline]] void rebuild(Runtime &rt, OrderedTable *table, uint32_t wanted = 0) {
  size_t stride = table->stride();
  size_t capacity = std::bit_ceil(std::max({table->size + table->size / 2, kMinCapacity, wanted}));
  ByteArray *index = ByteArray::create(rt, 2 * capacity * bytesPerSlot(table));
  ValueArray *entries = ValueArray::create(rt, 1 + capacity * stride);
  uint32_t count = 0;
  for (size_t i = table->firstLive; i < table->used; ++i) {
    const Value *entry = table->entries->data() + 1 + i * stride;
    if (entry->isEmpty())
      continue;
    Value *copy = entries->data() + 1 + count * stride;
    // gc-safe: the keys have been hashed before, so nothing is allocated until adopt's barrier.
    copy[0] = entry[0];
    copy[stride - 1] = entry[stride - 1]; // gc-safe: likewise.
    uint32_t hash = hashOfKey(rt, *entry);
    addToIndex(index->data<uint32_t>(), 2 * capacity - 1, hash, count++, stride == 1);
  }
  adopt(rt, table, entries, index);
  table->used = count;
}

/// Gives the last value of the entry, or `ifAbsent`.
template <uint32_t Stride> struct LookUp {
  template <typename Key>
  [[gnu::noinline]] static Value run(Runtime &rt, OrderedTable *table, Key key, Value ifAbsent) {
    const Value *entry =
        table->size != 0 ? search<Stride>(rt, table, key, key.hash(rt)).entry : nullptr;
    return entry ? entry[Stride - 1] : ifAbsent;
  }
};

template <uint32_t Stride> struct Insert {
  template <typename Key>
  [[gnu::noinline]] static void run(Runtime &rt, OrderedTable *table, Key key, Value value) {
    uint32_t hash = key.hash(rt);
    Value *entry = table->size != 0 ? search<Stride>(rt, table, key, hash).entry : nullptr;
    if (!entry) {
      if (table->used * 2 >= table->indexMask) [[unlikely]]
        rebuild(rt, table);
      addToIndex(table->index->data<uint32_t>(), table->indexMask, hash, table->used, Stride == 1);
      entry = table->entries->data() + 1 + size_t{table->used++} * Stride;
      ++table->size;
      rt.heap.store(table->entries, *entry, key.value);
    }
    if constexpr (Stride == 2)
      rt.heap.store(table->entries, entry[1], value);
  }
};

template <uint32_t Stride> struct Remove {
  template <typename Key>
  [[gnu::noinline]] static bool run(Runtime &rt, OrderedTable *table, Key key) {
    auto [entry, slot] = table->size != 0 ? search<Stride>(rt, table, key, key.hash(rt)) : Found{};
    if (!entry)
      return false;
    *slot = table->indexMask;
    std::fill_n(entry, Stride, Value::empty());
    --table->size;
    // Programs take the first key of a map that they use as a queue, again and again.
    while (table->firstLive < table->used &&
           table->entries->data()[1 + size_t{table->firstLive} * Stride].isEmpty())
      ++table->firstLive;
    // Iteration must not take much longer than the size warrants.
    if (table->used - table->firstLive > 4 * (table->size + kMinCapacity))
      rebuild(rt, table);
    return true;
  }
};

void traceTable(Tracer &tracer, OrderedTable *table) {
  tracer.visit(table->entries);
  tracer.visit(table->index);
}

} // namespace

void OrderedTable::clear(Runtime &rt) {
  if (size == 0)
    return;
  std::fill_n(entries->data() + 1, size_t{used} * stride(), Value::empty());
  // A table that was well used is likely to be filled again.
  bool keepsMemory = !hasCursors && indexMask / 8 < used;
  size = used = firstLive = 0;
  if (keepsMemory)
    std::memset(index->data(), 0, index->length);
  else
    rebuild(rt, this);
}

void reserveEntries(Runtime &rt, OrderedTable *table, uint32_t count) {
  constexpr uint32_t kMaxReserved = 1 << 16;
  count = std::min(count, kMaxReserved);
  if (count > kMinCapacity && 2 * (table->used - table->size + count) > table->indexMask + 1)
    rebuild(rt, table, count);
}

void releaseUnusedEntries(Runtime &rt, OrderedTable *table) {
  if (table->indexMask / 8 > table->size + kMinCapacity)
    rebuild(rt, table);
}

void OrderedTable::copyFrom(Runtime &rt, const OrderedTable &source) {
  if (source.size == 0)
    return;
  ByteArray *slots = ByteArray::create(rt, source.index->length);
  std::memcpy(slots->data(), source.index->data(), slots->length);
  adopt(rt, this, ValueArray::create(rt, source.entries->values()), slots);
  size = source.size;
  used = source.used;
  firstLive = source.firstLive;
}

bool TableCursor::catchUp(Runtime &rt, Cell *owner) {
  size_t stride = table->stride();
  if (!entries)
    position = table->firstLive;
  // gc-safe: the barrier follows the last of these stores.
  for (; entries && entries != table->entries; entries = entries->data()[0].as<ValueArray>()) {
    size_t passed = 0;
    for (size_t i = 0; i < position; ++i)
      passed += !entries->data()[1 + i * stride].isEmpty();
    position = passed;
  }
  // gc-safe: a cursor with no owner is on the stack.
  entries = table->entries;
  table->hasCursors = true;
  if (owner)
    rt.heap.writeBarrier(owner, &entries, entries);
  return true;
}

Value mapFind(Runtime &rt, Map *map, Value key) {
  return withKey<LookUp<2>>(rt, map, key, Value::empty());
}

Value kilnMapGet(Runtime &rt, Map *map, Value key) {
  return withKey<LookUp<2>>(rt, map, key, Value::undefined());
}

bool kilnMapHas(Runtime &rt, Map *map, Value key) { return !mapFind(rt, map, key).isEmpty(); }

void kilnMapSet(Runtime &rt, Map *map, Value key, Value value) {
  withKey<Insert<2>>(rt, map, key, value);
}

bool kilnMapDelete(Runtime &rt, Map *map, Value key) { return withKey<Remove<2>>(rt, map, key); }

bool kilnSetHas(Runtime &rt, Set *set, Value key) {
  return !withKey<LookUp<1>>(rt, set, key, Value::empty()).isEmpty();
}

void kilnSetAdd(Runtime &rt, Set *set, Value key) { withKey<Insert<1>>(rt, set, key, key); }

bool kilnSetDelete(Runtime &rt, Set *set, Value key) { return withKey<Remove<1>>(rt, set, key); }

void traceMap(Tracer &tracer, Cell *cell) { traceTable(tracer, cell->as<Map>()); }
void traceSet(Tracer &tracer, Cell *cell) { traceTable(tracer, cell->as<Set>()); }

} // namespace kiln
