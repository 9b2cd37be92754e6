//===- Storage.cpp - The out-of-line part of an object --------------------===//

#include "runtime/core/object/Storage.h"

#include "runtime/core/gc/Tracer.h"
#include "runtime/core/gc/ZeroedCells.h"
#include "runtime/core/object/Array.h"

namespace kiln {
namespace {

Storage *allocateStorage(Runtime &rt, uint32_t slotCount, size_t bytes, const Storage *previous) {
  auto *storage = static_cast<Storage *>(allocateZeroed(rt.heap, bytes));
  storage->header = Cell::makeHeader(Storage::kKind);
  storage->slotCount = slotCount;
  if (previous) {
    storage->flags = previous->flags;
    storage->intrinsic = previous->intrinsic;
    storage->elements = previous->elements;
  }
  return storage;
}

} // namespace

Storage *Storage::create(Runtime &rt, uint32_t slotCount, const Storage *previous) {
  size_t bytes = allocationSizeOf(sizeof(Storage) + slotCount * sizeof(Value));
  return allocateStorage(rt, (bytes - sizeof(Storage)) / sizeof(Value), bytes, previous);
}

Storage *Storage::createDictionary(Runtime &rt, uint32_t entryCount, const Storage *previous) {
  // Its slots are counted in 32 bits.
  if (entryCount > UINT32_MAX / 3)
    exitOutOfMemory();
  entryCount = std::max(entryCount, 4U);
  size_t bucketCount = std::bit_ceil(size_t{entryCount} + entryCount / 2);
  size_t bytes = sizeof(Storage) + entryCount * sizeof(DictionaryEntry) + sizeof(Index) +
                 bucketCount * sizeof(uint32_t);
  Storage *storage = allocateStorage(rt, entryCount * 3, bytes, previous);
  storage->index().mask = bucketCount - 1;
  return storage;
}

void Storage::append(Runtime &rt, PropertyKey key, Value value, Attributes attributes) {
  Index &table = index();
  uint32_t i = key.hash();
  // Taking the bucket of a deleted entry keeps a key that comes and goes from lengthening its
  // chain.
  auto isTaken = [&](uint32_t position) {
    return position != 0 && (table.live == table.used || !entries()[position - 1].isDeleted());
  };
  while (isTaken(table.buckets()[i & table.mask]))
    ++i;
  table.buckets()[i & table.mask] = ++table.used;
  ++table.live;
  DictionaryEntry &entry = entries().back();
  rt.heap.store(this, entry.encodedKey, key.encoded());
  rt.heap.store(this, entry.value, value);
  entry.setAttributes(attributes);
  if (attributes & attribute::kEnumerable)
    flags |= kHasEnumerable;
}

/// The entry's bucket stays, as a tombstone.
void Storage::remove(DictionaryEntry &entry) {
  entry.encodedKey = entry.value = Value::empty();
  --index().live;
}

Storage *Storage::rehashed(Runtime &rt) {
  Storage *copy = createDictionary(rt, 2 * index().live, this);
  for (const DictionaryEntry &entry : entries())
    if (!entry.isDeleted())
      copy->append(rt, entry.key(), entry.value, entry.attributes());
  return copy;
}

void traceStorage(Tracer &tracer, Cell *cell) {
  auto *storage = cell->as<Storage>();
  tracer.visit(storage->elements);
  tracer.visit(std::span(storage->slots(), storage->slotCount));
}

} // namespace kiln
