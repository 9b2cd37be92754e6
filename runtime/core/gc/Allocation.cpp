//===- Allocation.cpp - Finds room for new cells --------------------------===//

#include "runtime/core/gc/Collector.h"
#include "runtime/core/gc/HeapLimit.h"
#include "runtime/core/state/Runtime.h"

namespace kiln {
namespace {

/// A heap below this fits any container, so a short program never reads its limit.
constexpr size_t kUncheckedHeapBytes = 16 << 20;
constexpr size_t kHugeCellBytes = 1 << 20;
/// Under --stress-gc a run is this short, so that a collection can start almost anywhere.
constexpr size_t kStressRunCells = 4;
/// For each block that is wanted, so that garbage is reused before the heap grows.
constexpr size_t kBlocksSweptOnDemand = 32;

} // namespace

void *Collector::refill(uint32_t sizeClass) {
  size_t cellSize = kCellSizes[sizeClass];
  SizeClassState &state = sizeClasses[sizeClass];
  if (isStressed) [[unlikely]]
    collectIfDue(0);
  std::span<char> run = space.nextRun(state.next, state.end);
  while (run.empty()) {
    bool isEmpty = openBlock(sizeClass);
    run = isEmpty ? std::span(state.next, state.end) : space.nextRun(state.next, state.end);
  }
  char *cell = run.data();
  state.next = cell + (isStressed ? std::min(run.size(), kStressRunCells * cellSize) : run.size());
  pacer.youngBytes += state.next - cell;
  heap.allocators[sizeClass] = {cell + cellSize, state.next};
  return cell;
}

bool Collector::openBlock(uint32_t sizeClass) {
  collectIfDue(0);
  size_t cellSize = kCellSizes[sizeClass];
  SizeClassState &state = sizeClasses[sizeClass];
  if (phase == Phase::Sweeping && state.partlyFreeBlocks.empty())
    sweepSome(kBlocksSweptOnDemand);
  BlockIndex index = state.partlyFreeBlocks.empty() ? takeBlocks(1, /*zeroed=*/false) : kNoBlock;
  if (index != kNoBlock) {
    Block &block = space.blocks[index];
    block.use = Block::Use::Small;
    block.sizeClass = sizeClass;
    block.reciprocal = UINT32_MAX / cellSize + 1;
  } else if (state.partlyFreeBlocks.empty()) {
    exitOutOfMemory();
  } else {
    index = state.partlyFreeBlocks.back();
    state.partlyFreeBlocks.pop_back();
  }
  space.blocks[index].isFresh = true;
  space.blocks[index].sweepParity = sweepParity;
  freshBlocks.push_back(index);
  state.next = space.start(index);
  state.end = state.next + usableBytes(cellSize);
  return space.blocks[index].occupiedBytes == 0;
}

BlockIndex Collector::takeBlocks(size_t count, bool zeroed) {
  if (!knowsLimit && (space.frontier + count) * kBlockSize > kUncheckedHeapBytes) {
    knowsLimit = true;
    space.setLimit(heapLimit(rt.options));
  }
  BlockIndex index = space.take(count, zeroed);
  if (index != kNoBlock)
    return index;
  collect(CollectionKind::Full);
  // With less room than this, the program would do little but collect.
  if (!space.hasRoomFor(pacer.oldBytes / 32))
    return kNoBlock;
  return space.take(count, zeroed);
}

void *Collector::allocateLarge(size_t bytes, bool zeroed) {
  if (bytes > space.reservedBytes)
    return nullptr;
  bytes = allocationSizeOf(bytes);
  collectIfDue(bytes);
  if (phase == Phase::Sweeping)
    sweepSome(bytes / kBlockSize * kBlocksSweptOnDemand);
  BlockIndex index = takeBlocks(bytes / kBlockSize, zeroed);
  if (index == kNoBlock)
    return nullptr;
  Block &block = space.blocks[index];
  block.use = Block::Use::LargeHead;
  block.blockCount = bytes / kBlockSize;
  block.isFresh = true;
  block.sweepParity = sweepParity;
  freshBlocks.push_back(index);
  pacer.youngBytes += bytes;
  // The holes that it did not fit in should not add to the peak.
  if (bytes >= kHugeCellBytes)
    space.trim(std::max(pacer.minSpareBytes(), space.bytesBelowPeak()), SIZE_MAX);
  return space.start(index);
}

void Collector::collectIfDue(size_t upcomingBytes) {
  if (pacer.isYoungDue(upcomingBytes))
    collect(CollectionKind::Young, upcomingBytes);
}

} // namespace kiln
