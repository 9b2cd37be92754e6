//===- Sweeping.cpp - Finds the blocks that have room ---------------------===//

#include "runtime/core/gc/Collector.h"
#include "runtime/core/state/Runtime.h"
#include "runtime/core/vm/EvalUnits.h"

#include <algorithm>
#include <utility>

namespace kiln {

size_t Collector::sweepFreshBlocks() {
  for (uint32_t sizeClass = 0; sizeClass < kSizeClassCount; ++sizeClass) {
    heap.allocators[sizeClass] = {};
    sizeClasses[sizeClass].next = sizeClasses[sizeClass].end = nullptr;
  }
  // The few survivors of a program that makes mostly garbage lie scattered, and each ends a run.
  // Giving up on a block early then costs little memory.
  constexpr size_t kBytesPerScatteredSurvivor = 4096;
  bool areScattered = youngTracer.work * kBytesPerScatteredSurvivor < pacer.youngBytes;
  size_t survivedBytes = 0;
  for (BlockIndex index : freshBlocks) {
    size_t before = space.blocks[index].occupiedBytes;
    size_t after = sweepBlock(index, areScattered ? 1 : 2);
    survivedBytes += after - std::min(before, after);
  }
  freshBlocks.clear();
  return survivedBytes;
}

void Collector::startSweeping() {
  for (SizeClassState &state : sizeClasses)
    state.partlyFreeBlocks.clear();
  phase = Phase::Sweeping;
  sweepParity = !sweepParity;
  nextToSweep = 0;
}

void Collector::sweepSome(size_t count) {
  BlockIndex first = nextToSweep;
  nextToSweep += std::min<size_t>(count, space.frontier - first);
  // Downwards, so that low blocks are reused first and high ones can go back to the system.
  for (BlockIndex index = nextToSweep; index-- > first;) {
    Block &block = space.blocks[index];
    if ((block.use == Block::Use::Small || block.use == Block::Use::LargeHead) &&
        std::exchange(block.sweepParity, sweepParity) != sweepParity) {
      space.clearMarks(index);
      sweepBlock(index, 5);
    }
  }
  if (nextToSweep == space.frontier) {
    phase = Phase::Trimming;
    pacer.noteSweepingDone(space.peakBytes(), rt.evalUnits ? rt.evalUnits->bytesInUse : 0);
    space.expectedBytes = pacer.targetBytes();
  }
}

size_t Collector::sweepBlock(BlockIndex index, size_t maxEighthsForReuse) {
  Block &block = space.blocks[index];
  bool wasFresh = std::exchange(block.isFresh, false);
  if (block.use == Block::Use::LargeHead) {
    size_t bytes = block.blockCount * kBlockSize;
    pacer.oldBytes += wasFresh ? bytes : 0;
    if (!space.isOld(space.start(index))) {
      pacer.oldBytes -= bytes;
      space.giveBack(index, block.blockCount);
      return 0;
    }
    return bytes;
  }
  if (isStressed)
    poisonDeadCells(index);

  // The short runs of a crowded block are slow to allocate from. It is tried once after each full
  // collection, and otherwise counts as full.
  size_t liveBytes = space.countOld(index) * block.cellSize();
  bool isReusable = liveBytes <= usableBytes(block.cellSize()) * maxEighthsForReuse / 8;
  pacer.oldBytes -= block.occupiedBytes;
  block.occupiedBytes = isReusable ? liveBytes : kBlockSize;
  pacer.oldBytes += block.occupiedBytes;
  if (liveBytes == 0)
    space.giveBack(index, 1);
  else if (isReusable)
    sizeClasses[block.sizeClass].partlyFreeBlocks.push_back(index);
  return liveBytes;
}

/// Makes a use after free fail at once: the pattern is no CellKind, and no mapped address.
void Collector::poisonDeadCells(BlockIndex index) {
  char *end = space.start(index) + usableBytes(space.blocks[index].cellSize());
  space.forEachRun(index, end, [](std::span<char> run) {
    std::fill_n(reinterpret_cast<uint64_t *>(run.data()), run.size() / 8, uint64_t{0xDEAD0000F8});
  });
}

} // namespace kiln
