//===- Collector.h - The generational, incremental collector --------------===//
//
// Every pause starts with a young collection, which marks the age bits of what the roots
// and the old cells that the barrier reported can reach. All cells are then old.
//
// A full collection marks in such pauses and between them, in a second set of bits. Meanwhile
// the barrier reports stores of old cells too, and their owners are traced again. It ends
// in a pause where the roots lead to nothing new; its marks then become the age bits.
//
// Sweeping is lazy, and reads only age bits: the allocator bumps through the gaps.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "runtime/core/gc/BlockSpace.h"
#include "runtime/core/gc/ConcurrentMarker.h"
#include "runtime/core/gc/Heap.h"
#include "runtime/core/gc/Pacer.h"
#include "runtime/core/gc/Tracer.h"

namespace kiln {

class Collector {
public:
  Collector(Runtime &rt, const RuntimeOptions &options);

  // Allocation.cpp
  /// Gives the allocator of `sizeClass` a new run, and returns its first cell.
  void *refill(uint32_t sizeClass);
  /// Null if the heap cannot hold it.
  void *allocateLarge(size_t bytes, bool zeroed);

  // Collector.cpp
  void remember(Cell *owner, const void *slot);
  /// A full one is done in this pause, and keeps nothing that was garbage before it.
  void collect(CollectionKind kind, size_t upcomingBytes = 0);
  bool contains(const Cell *cell) const {
    return space.contains(reinterpret_cast<uintptr_t>(cell));
  }

  Pacer pacer;
  std::vector<std::span<const Value>> rootRanges;
  WeakCellList permanentCells;
  WeakCellList finalizableCells;
  std::vector<WeakCellList *> weakLists;
  /// If set, each pause shows it a sample of the cells made since the last, dead ones too.
  void (*freshCellObserver)(Cell *) = nullptr;

private:
  enum class Phase : uint8_t { Idle, Marking, Sweeping, Trimming };
  using Clock = Pacer::Clock;

  struct SizeClassState {
    /// The part of the current block that has not been searched for runs.
    char *next = nullptr;
    char *end = nullptr;
    std::vector<BlockIndex> partlyFreeBlocks;
  };

  // Allocation.cpp
  /// Gives whether the block is empty.
  bool openBlock(uint32_t sizeClass);
  BlockIndex takeBlocks(size_t count, bool zeroed);
  void collectIfDue(size_t upcomingBytes);

  // Collector.cpp
  /// The allocated cell that holds `address`, or null.
  Cell *findCell(uintptr_t address) const;
  /// Of the cells of a fresh, small block.
  char *allocatedEnd(BlockIndex index) const;
  void scanStack();
  /// Of a small block.
  template <typename Visit> void forEachFreshCell(BlockIndex index, Visit visit);
  void keepFreshCells();
  void sampleFreshCells();
  void collectYoung();
  void markRemembered(bool areAllKept);
  void markRoots(Tracer &tracer);
  void dropUnmarked(Tracer &tracer);

  // FullCollection.cpp
  /// Gives a word for what it did.
  const char *advanceFullCollection(size_t youngWork, size_t upcomingBytes);
  void completeFullCollection();
  void startMarking();
  /// These give whether marking is done.
  bool advanceMarking(size_t youngWork, bool isFirst, size_t upcomingBytes);
  bool markWithin(MarkingBudget budget);
  void finishMarking();

  // Sweeping.cpp
  /// Gives the bytes that have survived.
  size_t sweepFreshBlocks();
  void startSweeping();
  /// Sweeps up to `count` more blocks of a full collection.
  void sweepSome(size_t count);
  /// Gives the bytes of its old cells.
  size_t sweepBlock(BlockIndex index, size_t maxEighthsForReuse);
  void poisonDeadCells(BlockIndex index);

  // HeapVerifier.cpp
  /// For --verify-heap: aborts unless `tracer` has marked all that the roots reach.
  void verifyMarks(const Tracer &tracer);

  Runtime &rt;
  Heap &heap;
  BlockSpace space;
  Tracer youngTracer;
  /// Another thread writes to it, so it shares no cache line.
  alignas(64) Tracer fullTracer;
  ConcurrentMarker marker;
  std::array<SizeClassState, kSizeClassCount> sizeClasses;
  std::vector<BlockIndex> freshBlocks;
  std::vector<Cell *> rememberedCells;
  std::vector<size_t> dirtyCards;
  std::vector<Cell *> stackCells;
  /// How much of the roots the last collection read.
  size_t rootBytes = 0;

  Phase phase = Phase::Idle;
  bool hasReadEphemerons = false;
  /// Flips when sweeping starts, which makes every block unswept.
  bool sweepParity = false;
  BlockIndex nextToSweep = 0;
  bool isStressed;
  bool knowsLimit = false;
};

} // namespace kiln
