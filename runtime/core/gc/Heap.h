//===- Heap.h - Allocation, the write barrier and roots -------------------===//
//
// Cells never move. Native stacks are scanned conservatively, interior pointers too, so
// locals need no handles. Any allocation may collect: a new cell must be fully
// initialized before the next one. Only those first stores may skip the barrier.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "runtime/core/gc/SizeClass.h"
#include "runtime/core/value/Value.h"

#include <span>
#include <vector>

namespace kiln {

class Collector;
class RootLink;
struct RuntimeOptions;

/// A run of free cells of one size class.
struct Allocator {
  char *cursor;
  char *limit;
};

struct HeapStats {
  uint64_t youngCollections;
  uint64_t fullCollections;
  uint64_t totalPauseNanoseconds;
  uint64_t longestPauseNanoseconds;
  uint64_t allocatedBytes;
  /// After the last collection.
  uint64_t liveBytes;
};

enum class CollectionKind : uint8_t { Young, Full };

/// Refers to cells without keeping them alive. Registered with Heap::addWeakList.
struct WeakCellList {
  void add(Cell *cell) { cells.push_back(cell); }

  std::vector<Cell *> cells;
  /// The first this many are old.
  size_t oldCount = 0;
};

struct Heap {
  void initialize(Runtime &rt, const RuntimeOptions &options);

  /// Uninitialized memory for one cell. Exits the process if there is none.
  [[gnu::always_inline]] void *allocate(size_t bytes) {
    if (bytes > kMaxFineSize) [[unlikely]]
      return allocateCoarse(bytes);
    return allocateInClass(sizeClassOf(bytes), (bytes + 7) & ~size_t{7});
  }
  /// A T with its header set, and `extraBytes` after it.
  template <typename T>
  [[gnu::always_inline]] T *allocateCell(uint64_t header, size_t extraBytes = 0) {
    auto *cell = static_cast<T *>(allocate(sizeof(T) + extraBytes));
    cell->header = header;
    return cell;
  }
  /// Null if the heap cannot hold it.
  void *tryAllocateZeroed(size_t bytes);
  /// Refills the allocator of `sizeClass` and takes one cell from it.
  void *allocateSlow(uint32_t sizeClass);

  /// Stores into `slot`, which `owner`'s trace hook visits.
  void store(Cell *owner, Value &slot, Value value) {
    slot = value;
    writeBarrier(owner, &slot, value);
  }
  /// The same for a pointer field. `cell` may be null.
  template <typename T> void store(Cell *owner, T *&slot, std::type_identity_t<T> *cell) {
    slot = cell;
    writeBarrier(owner, &slot, cell);
  }
  bool isMarking() const { return settledMask == 0; }
  bool needsBarrier(const Cell *owner, Value value) const {
    return (owner->gcState() & gc_state::kWatchStores) && value.isCell() &&
           !(value.asCell()->gcState() & settledMask);
  }
  void writeBarrier(Cell *owner, const void *slot, Value value) {
    if (needsBarrier(owner, value)) [[unlikely]]
      writeBarrierSlow(owner, slot);
  }
  void writeBarrierSlow(Cell *owner, const void *slot);
  /// The barrier for any number of stores into `owner`, or for moving its values about.
  void writeBarrierAll(Cell *owner) {
    if (owner->gcState() & gc_state::kWatchStores)
      writeBarrierSlow(owner, nullptr);
  }

  /// `values` is read at every collection, so stores into it need no barrier. Null pointers and
  /// Empty are fine.
  void addRootRange(std::span<const Value> values);
  void removeRootRange(const Value *first);
  /// Keeps `cell` for good, at no cost to young collections.
  void makePermanent(Cell *cell);
  /// Runs the finalize hook of the cell's kind after it dies. createObject calls it.
  void addFinalizer(Cell *cell);
  void addWeakList(WeakCellList *list);
  /// Counts memory that a cell owns outside the heap towards the next collection.
  void noteExternalAllocation(size_t bytes);

  void collect(CollectionKind kind);

  Allocator allocators[kSizeClassCount];
  /// Storing a cell that has one of these gcState bits needs no barrier. None while marking.
  uint8_t settledMask;
  RootLink *rootLinks;
  HeapStats stats;
  Collector *collector;

private:
  [[gnu::always_inline]] void *allocateInClass(uint32_t sizeClass, size_t cellSize) {
    Allocator &allocator = allocators[sizeClass];
    char *cell = allocator.cursor;
    if (reinterpret_cast<uintptr_t>(cell) + cellSize > reinterpret_cast<uintptr_t>(allocator.limit))
        [[unlikely]]
      return allocateSlow(sizeClass);
    allocator.cursor = cell + cellSize;
    return cell;
  }
  void *allocateCoarse(size_t bytes);
};

/// Prints one line and exits.
[[noreturn]] void exitOutOfMemory();

/// Keeps `cell` visible to the collector up to this point.
inline void keepAlive(const Cell *cell) { asm volatile("" : : "r"(cell) : "memory"); }

} // namespace kiln
