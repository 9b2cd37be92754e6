//===- Collector.h - The generational mark-and-sweep collector ------------===//
//
// Mark bits are sticky: a marked cell is old. A young collection marks from the roots and
// from the old cells that the barrier reported; a full one clears the marks first. Sweeping
// is lazy, and reads only marks: the allocator bumps through the gaps between them.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "runtime/gc/BlockSpace.h"
#include "runtime/gc/Heap.h"
#include "runtime/gc/Tracer.h"

namespace kiln {

class Collector {
public:
  Collector(Runtime &rt, const RuntimeOptions &options);

  /// Gives the allocator of `sizeClass` a new run, and returns its first cell.
  void *refill(uint32_t sizeClass);
  /// Null if the heap cannot hold it.
  void *allocateLarge(size_t bytes, bool zeroed);
  void remember(Cell *owner, const void *slot);
  void collect(CollectionKind kind);
  void noteExternalAllocation(size_t bytes);
  bool contains(const Cell *cell) const {
    return space.contains(reinterpret_cast<uintptr_t>(cell));
  }

  std::vector<std::span<const Value>> rootRanges;
  WeakCellList permanentCells;
  WeakCellList finalizableCells;
  std::vector<WeakCellList *> weakLists;

private:
  struct SizeClassState {
    /// The part of the current block that has not been searched for runs.
    char *next = nullptr;
    char *end = nullptr;
    std::vector<BlockIndex> partlyFreeBlocks;
  };

  void openBlock(uint32_t sizeClass);
  BlockIndex takeBlocks(size_t count, bool zeroed);
  void collectIfDue(size_t upcomingBytes);

  /// The allocated cell that holds `address`, or null.
  Cell *findCell(uintptr_t address) const;
  void scanStack();
  void markRoots();
  void markRemembered();
  void sweepList(WeakCellList &list, bool finalizes);
  void sweepBlocks();
  void sweepBlock(BlockIndex index);
  void poisonDeadCells(BlockIndex index);
  void planNextCollection(size_t survivedBytes);
  size_t roomBytes() const {
    return heapTargetBytes - std::min(heapTargetBytes, oldBytes + externalBytes);
  }

  Runtime &rt;
  Heap &heap;
  BlockSpace space;
  Tracer tracer;
  std::array<SizeClassState, kSizeClassCount> sizeClasses;
  std::vector<BlockIndex> freshBlocks;
  std::vector<Cell *> rememberedCells;
  std::vector<size_t> dirtyCards;
  std::vector<Cell *> stackCells;

  bool isStressed;
  bool knowsLimit = false;
  size_t minNurseryBytes;
  size_t maxNurseryBytes;
  size_t wantedNurseryBytes;
  /// A collection is due when `youngBytes` reaches this.
  size_t nurseryBytes;
  size_t youngBytes = 0;
  /// The part of `youngBytes` that lies outside the heap.
  size_t youngExternalBytes = 0;
  /// It is a full one once the old generation has taken most of the headroom below the target.
  size_t headroomBytes;
  size_t heapTargetBytes;
  size_t oldBytes = 0;
  size_t externalBytes = 0;
  /// How much of the roots the last collection read.
  size_t rootBytes = 0;
};

} // namespace kiln
