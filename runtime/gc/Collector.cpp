//===- Collector.cpp - The generational mark-and-sweep collector ----------===//

#include "runtime/gc/Collector.h"

#include "runtime/gc/HeapLimit.h"
#include "runtime/gc/RootedVector.h"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <utility>

namespace kiln {
namespace {

constexpr size_t kMegabyte = 1 << 20;
/// A heap below this fits any container, so a short program never reads its limit.
constexpr size_t kUncheckedHeapBytes = 16 * kMegabyte;
constexpr size_t kDefaultMinNursery = 1 * kMegabyte;
constexpr size_t kDefaultMaxNursery = 32 * kMegabyte;
constexpr size_t kMinHeadroom = 12 * kMegabyte;
/// Under --stress-gc a run is this short, so that a collection can start almost anywhere.
constexpr size_t kStressRunCells = 4;

using FinalizeHook = void (*)(Cell *);
constexpr auto kFinalizeHooks = [] {
  std::array<FinalizeHook, kCellKindCount> hooks{};
#define KILN_CELL(Name, trace, finalize) hooks[static_cast<size_t>(CellKind::Name)] = finalize;
#define KILN_OBJECT(Name, trace, finalize, objectHooks) KILN_CELL(Name, trace, finalize)
#include "runtime/value/CellKinds.def"
  return hooks;
}();

size_t megabytesOr(uint32_t megabytes, size_t fallback) {
  return megabytes != 0 ? megabytes * kMegabyte : fallback;
}

/// How far the heap may outgrow what a full collection kept. Marking costs about live / headroom
/// for each byte that is promoted, so a small heap gets relatively more.
size_t headroomFor(size_t liveBytes) {
  return std::max({kMinHeadroom, std::min(2 * liveBytes, 32 * kMegabyte + liveBytes / 2),
                   std::min(liveBytes, 256 * kMegabyte), liveBytes / 2});
}

uint64_t nanosecondsNow() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * uint64_t{1000000000} + now.tv_nsec;
}

size_t usableBytes(size_t cellSize) { return kBlockSize / cellSize * cellSize; }

} // namespace

Collector::Collector(Runtime &rt, const RuntimeOptions &options)
    : rt(rt), heap(rt.heap), space(initialHeapLimit(options)), tracer(rt, space),
      isStressed(options.stressGc),
      minNurseryBytes(megabytesOr(options.minNurseryMegabytes, kDefaultMinNursery)),
      maxNurseryBytes(
          std::max(minNurseryBytes, megabytesOr(options.maxNurseryMegabytes, kDefaultMaxNursery))),
      wantedNurseryBytes(minNurseryBytes), nurseryBytes(isStressed ? 0 : minNurseryBytes),
      headroomBytes(kMinHeadroom), heapTargetBytes(kMinHeadroom) {}

//===----------------------------------------------------------------------===//
// Allocation
//===----------------------------------------------------------------------===//

void *Collector::refill(uint32_t sizeClass) {
  size_t cellSize = kCellSizes[sizeClass];
  SizeClassState &state = sizeClasses[sizeClass];
  if (isStressed) [[unlikely]]
    collectIfDue(0);
  for (;;) {
    while (state.next < state.end && space.isMarked(state.next))
      state.next += cellSize;
    if (state.next < state.end)
      break;
    openBlock(sizeClass);
  }
  char *cell = state.next;
  state.next = space.nextMarked(cell, state.end);
  if (isStressed) [[unlikely]]
    state.next = std::min(state.next, cell + kStressRunCells * cellSize);
  youngBytes += state.next - cell;
  heap.allocators[sizeClass] = {cell + cellSize, state.next};
  return cell;
}

void Collector::openBlock(uint32_t sizeClass) {
  collectIfDue(0);
  size_t cellSize = kCellSizes[sizeClass];
  SizeClassState &state = sizeClasses[sizeClass];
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
  freshBlocks.push_back(index);
  state.next = space.start(index);
  state.end = state.next + usableBytes(cellSize);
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
  if (!space.hasRoomFor(oldBytes / 32))
    return kNoBlock;
  return space.take(count, zeroed);
}

void *Collector::allocateLarge(size_t bytes, bool zeroed) {
  if (bytes > space.reservedBytes)
    return nullptr;
  bytes = allocationSizeOf(bytes);
  collectIfDue(bytes);
  BlockIndex index = takeBlocks(bytes / kBlockSize, zeroed);
  if (index == kNoBlock)
    return nullptr;
  Block &block = space.blocks[index];
  block.use = Block::Use::LargeHead;
  block.blockCount = bytes / kBlockSize;
  block.isFresh = true;
  freshBlocks.push_back(index);
  youngBytes += bytes;
  // A growing array leaves holes behind that its next buffer does not fit in.
  if (bytes >= kMegabyte)
    space.trim(nurseryBytes + 2 * bytes);
  return space.start(index);
}

void Collector::noteExternalAllocation(size_t bytes) {
  youngBytes += bytes;
  youngExternalBytes += bytes;
  externalBytes += bytes;
}

void Collector::collectIfDue(size_t upcomingBytes) {
  if (youngBytes + upcomingBytes < nurseryBytes)
    return;
  bool isFullDue = roomBytes() < headroomBytes / 3;
  if (isStressed)
    isFullDue |= heap.stats.youngCollections >
                 heap.stats.fullCollections * (8 + 4 * oldBytes / (nurseryBytes + 1024));
  collect(isFullDue ? CollectionKind::Full : CollectionKind::Young);
}

void Collector::remember(Cell *owner, const void *slot) {
  auto address = reinterpret_cast<uintptr_t>(slot);
  if (space.contains(address) && space.blocks[space.indexOf(address)].use != Block::Use::Small) {
    size_t word = (address - space.base) / 8;
    uint64_t &card = space.cards[word / 64];
    if (card == 0)
      dirtyCards.push_back(word / 64);
    card |= uint64_t{1} << (word % 64);
    return;
  }
  owner->removeGcState(gc_state::kWatchStores);
  rememberedCells.push_back(owner);
}

//===----------------------------------------------------------------------===//
// Marking
//===----------------------------------------------------------------------===//

void Collector::collect(CollectionKind kind) {
  uint64_t startTime = nanosecondsNow();
  // Spills the callee-saved registers to where scanStack finds them.
  __builtin_unwind_init();
  scanStack();

  tracer.isFull = kind == CollectionKind::Full;
  if (tracer.isFull)
    space.clearMarks();
  markRemembered();
  markRoots();
  tracer.finish();

  rt.sweepWeakReferences(tracer);
  for (WeakCellList *list : weakLists)
    sweepList(*list, /*finalizes=*/false);
  sweepList(finalizableCells, /*finalizes=*/true);

  size_t previousOldBytes = oldBytes;
  sweepBlocks();
  size_t bytesBefore = previousOldBytes + youngBytes - youngExternalBytes;
  heap.stats.allocatedBytes += youngBytes;
  heap.stats.liveBytes = oldBytes;
  ++(tracer.isFull ? heap.stats.fullCollections : heap.stats.youngCollections);
  planNextCollection(oldBytes - std::min(oldBytes, previousOldBytes));

  uint64_t pause = nanosecondsNow() - startTime;
  heap.stats.totalPauseNanoseconds += pause;
  heap.stats.longestPauseNanoseconds = std::max(heap.stats.longestPauseNanoseconds, pause);
  if (rt.options.traceGc) {
    flushOutput();
    std::fprintf(stderr, "[gc] %s: %.3f ms, %zu -> %zu bytes\n", tracer.isFull ? "full" : "young",
                 static_cast<double>(pause) / 1e6, bytesBefore, oldBytes);
  }
}

Cell *Collector::findCell(uintptr_t address) const {
  if (!space.contains(address))
    return nullptr;
  const Block &block = space.blocks[space.indexOf(address)];
  if (block.use == Block::Use::Free)
    return nullptr;
  char *cell = space.cellStart(address);
  if (block.use == Block::Use::Small && !space.isMarked(cell)) {
    // An unmarked cell is garbage, with dangling pointers, unless the allocator has passed it.
    char *end = space.start(space.indexOf(address)) + usableBytes(block.cellSize());
    if (sizeClasses[block.sizeClass].end == end)
      end = heap.allocators[block.sizeClass].cursor;
    if (!block.isFresh || cell >= end)
      return nullptr;
  }
  return reinterpret_cast<Cell *>(cell);
}

/// Runs before a full collection clears the marks, which tell cells from garbage.
[[gnu::noinline, gnu::no_sanitize_address]] void Collector::scanStack() {
  const auto *word = static_cast<const uintptr_t *>(__builtin_frame_address(0));
  rootBytes = rt.stackBase - reinterpret_cast<uintptr_t>(word);
  stackCells.clear();
  for (; reinterpret_cast<uintptr_t>(word) < rt.stackBase; ++word)
    if (Cell *cell = findCell(*word))
      stackCells.push_back(cell);
}

void Collector::markRemembered() {
  if (!tracer.isFull)
    for (Cell *cell : rememberedCells)
      tracer.push(cell);
  rememberedCells.clear();

  for (size_t index : dirtyCards) {
    const auto *slots =
        reinterpret_cast<const Value *>(space.base + index * BlockSpace::kBytesPerBitWord);
    uint64_t card = std::exchange(space.cards[index], 0);
    for (; card != 0 && !tracer.isFull; card &= card - 1)
      tracer.visit(slots[std::countr_zero(card)]);
  }
  dirtyCards.clear();
}

void Collector::markRoots() {
  for (Cell *cell : stackCells)
    tracer.visit(cell);
  auto visitRange = [&](std::span<const Value> values) {
    rootBytes += values.size_bytes();
    tracer.visit(values);
  };
  for (std::span<const Value> values : rootRanges)
    visitRange(values);
  for (RootLink *link = heap.rootLinks; link; link = link->next)
    visitRange(link->roots());
  for (Cell *cell :
       std::span(permanentCells.cells).subspan(tracer.isFull ? 0 : permanentCells.oldCount))
    tracer.visit(cell);
  permanentCells.oldCount = permanentCells.cells.size();
  rt.traceRoots(tracer);
}

//===----------------------------------------------------------------------===//
// Sweeping
//===----------------------------------------------------------------------===//

void Collector::sweepList(WeakCellList &list, bool finalizes) {
  size_t kept = tracer.isFull ? 0 : list.oldCount;
  for (Cell *cell : std::span(list.cells).subspan(kept)) {
    if (tracer.isLive(cell))
      list.cells[kept++] = cell;
    else if (finalizes)
      kFinalizeHooks[static_cast<size_t>(cell->kind())](cell);
  }
  list.cells.resize(kept);
  list.oldCount = kept;
}

void Collector::sweepBlocks() {
  for (uint32_t sizeClass = 0; sizeClass < kSizeClassCount; ++sizeClass) {
    heap.allocators[sizeClass] = {};
    SizeClassState &state = sizeClasses[sizeClass];
    state.next = state.end = nullptr;
    if (tracer.isFull)
      state.partlyFreeBlocks.clear();
  }
  if (tracer.isFull) {
    for (BlockIndex index = space.frontier; index-- > 0;)
      sweepBlock(index);
  } else {
    for (BlockIndex index : freshBlocks)
      sweepBlock(index);
  }
  freshBlocks.clear();
}

void Collector::sweepBlock(BlockIndex index) {
  Block &block = space.blocks[index];
  bool wasFresh = std::exchange(block.isFresh, false);
  if (block.use == Block::Use::LargeHead) {
    size_t bytes = block.blockCount * kBlockSize;
    oldBytes += wasFresh ? bytes : 0;
    if (!space.isMarked(space.start(index))) {
      oldBytes -= bytes;
      space.giveBack(index, block.blockCount);
    }
    return;
  }
  if (block.use != Block::Use::Small)
    return;
  if (isStressed)
    poisonDeadCells(index);

  // The short runs of a crowded block are slow to allocate from. It is tried once after each full
  // collection, and otherwise counts as full.
  size_t liveBytes = space.countMarks(index) * block.cellSize();
  bool isReusable = liveBytes <= usableBytes(block.cellSize()) * (tracer.isFull ? 6 : 4) / 8;
  oldBytes -= block.occupiedBytes;
  block.occupiedBytes = isReusable ? liveBytes : kBlockSize;
  oldBytes += block.occupiedBytes;
  if (liveBytes == 0)
    space.giveBack(index, 1);
  else if (isReusable)
    sizeClasses[block.sizeClass].partlyFreeBlocks.push_back(index);
}

/// Makes a use after free fail at once: the pattern is no CellKind, and no mapped address.
void Collector::poisonDeadCells(BlockIndex index) {
  size_t cellSize = space.blocks[index].cellSize();
  char *end = space.start(index) + usableBytes(cellSize);
  for (char *cell = space.start(index); cell < end;) {
    char *marked = space.nextMarked(cell, end);
    std::fill(reinterpret_cast<uint64_t *>(cell), reinterpret_cast<uint64_t *>(marked),
              uint64_t{0xDEAD0000F8});
    cell = marked + cellSize;
  }
}

void Collector::planNextCollection(size_t survivedBytes) {
  if (tracer.isFull) {
    externalBytes = 0;
    headroomBytes = headroomFor(oldBytes);
    heapTargetBytes = oldBytes + headroomBytes;
    space.trim(headroomBytes + headroomBytes / 2);
  } else {
    // A small nursery stays in the cache. A larger one is better only while the small one keeps
    // promoting, or rereading a deep stack.
    size_t work = survivedBytes + rootBytes / 2;
    if (work * 16 > youngBytes)
      wantedNurseryBytes = std::min(wantedNurseryBytes * 2, maxNurseryBytes);
    else if (work * 64 < youngBytes)
      wantedNurseryBytes = std::max(wantedNurseryBytes - wantedNurseryBytes / 8, minNurseryBytes);
  }
  youngBytes = youngExternalBytes = 0;
  // Both generations share the headroom, so a large nursery does not raise the peak.
  nurseryBytes = std::max(std::min(wantedNurseryBytes, roomBytes()), minNurseryBytes);
  // Frequent at first, to catch short programs; then rare enough for long ones to finish.
  if (isStressed)
    nurseryBytes = std::min<size_t>(heap.stats.youngCollections * 16, 256 << 10) + rootBytes / 4;
}

} // namespace kiln
