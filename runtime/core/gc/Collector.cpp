//===- Collector.cpp - A pause, its roots and its young collection --------===//

#include "runtime/core/gc/Collector.h"

#include "runtime/core/gc/HeapLimit.h"
#include "runtime/core/state/RootedVector.h"
#include "runtime/system/Output.h"

#include <algorithm>
#include <bit>
#include <cstdio>
#include <utility>

namespace kiln {
namespace {

constexpr std::chrono::microseconds kPauseWhilePagesLag(800);

using FinalizeHook = void (*)(Cell *);
constexpr auto kFinalizeHooks = [] {
  std::array<FinalizeHook, kCellKindCount> hooks{};
#define KILN_CELL(Name, trace, finalize) hooks[static_cast<size_t>(CellKind::Name)] = finalize;
#define KILN_OBJECT(Name, trace, finalize, objectHooks) KILN_CELL(Name, trace, finalize)
#include "runtime/core/value/CellKinds.def"
  return hooks;
}();

void dropUnmarkedFrom(WeakCellList &list, const Tracer &tracer, bool finalizes) {
  size_t kept = tracer.isFullCollection() ? 0 : list.oldCount;
  for (Cell *cell : std::span(list.cells).subspan(kept)) {
    if (tracer.isLive(cell))
      list.cells[kept++] = cell;
    else if (finalizes)
      kFinalizeHooks[static_cast<size_t>(cell->kind())](cell);
  }
  list.cells.resize(kept);
  list.oldCount = kept;
}

} // namespace

Collector::Collector(Runtime &rt, const RuntimeOptions &options)
    : pacer(options), rt(rt), heap(rt.heap), space(initialHeapLimit(options)),
      youngTracer(rt, space, Tracer::Purpose::Young, space.ages),
      fullTracer(rt, space, Tracer::Purpose::Full, space.marks), marker(fullTracer),
      isStressed(options.stressGc) {}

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

void Collector::collect(CollectionKind kind, size_t upcomingBytes) {
  Clock::time_point start = Clock::now();
  size_t bytesBefore = pacer.oldBytes + pacer.youngBytes - pacer.youngExternalBytes;
  // Spills the callee-saved registers to where scanStack finds them.
  __builtin_unwind_init();
  scanStack();
  collectYoung();

  const char *work = "full";
  if (kind == CollectionKind::Full)
    completeFullCollection();
  else
    work = advanceFullCollection(
        youngTracer.work + youngTracer.rereadBytes / Tracer::kRereadBytesPerWork, upcomingBytes);
  heap.stats.allocatedBytes += pacer.youngBytes;
  heap.stats.liveBytes = pacer.oldBytes;
  pacer.planNursery(phase == Phase::Marking);
  if (pacer.isHeapLarge())
    space.prefaulter.letCatchUp(start + kPauseWhilePagesLag);

  uint64_t pause = std::chrono::nanoseconds(Clock::now() - start).count();
  heap.stats.totalPauseNanoseconds += pause;
  heap.stats.longestPauseNanoseconds = std::max(heap.stats.longestPauseNanoseconds, pause);
  if (rt.options.traceGc) {
    flushOutput();
    std::fprintf(stderr, "[gc] %s: %.3f ms, %zu -> %zu bytes\n", work,
                 static_cast<double>(pause) / 1e6, bytesBefore, pacer.oldBytes);
  }
}

void Collector::collectYoung() {
  youngTracer.work = youngTracer.rereadBytes = 0;
  bool keepsAll = pacer.expectsAllToSurvive();
  if (freshCellObserver)
    sampleFreshCells();
  if (keepsAll)
    keepFreshCells();
  markRemembered(keepsAll);
  markRoots(youngTracer);
  youngTracer.finish();
  dropUnmarked(youngTracer);

  ++heap.stats.youngCollections;
  pacer.noteYoungCollection(sweepFreshBlocks(), rootBytes + youngTracer.rereadBytes, keepsAll);
}

template <typename Visit> void Collector::forEachFreshCell(BlockIndex index, Visit visit) {
  size_t cellSize = space.blocks[index].cellSize();
  space.forEachRun(index, allocatedEnd(index), [&](std::span<char> run) {
    for (size_t offset = 0; offset < run.size(); offset += cellSize)
      visit(reinterpret_cast<Cell *>(run.data() + offset));
  });
}

/// Far quicker than finding out that nearly all of them are reachable. A dead one still names only
/// cells that exist, and goes in the next full collection.
void Collector::keepFreshCells() {
  for (BlockIndex index : freshBlocks) {
    if (space.blocks[index].use != Block::Use::Small) {
      youngTracer.mark(reinterpret_cast<uintptr_t>(space.start(index)));
      reinterpret_cast<Cell *>(space.start(index))->addGcState(Tracer::kSurvivorState);
      continue;
    }
    size_t count = 0;
    forEachFreshCell(index, [&](Cell *cell) {
      cell->addGcState(Tracer::kSurvivorState);
      ++count;
    });
    youngTracer.work += count;
    space.makeOld(index, allocatedEnd(index));
  }
}

void Collector::sampleFreshCells() {
  constexpr size_t kBlocksPerSample = 7;
  for (size_t i = 0; i < freshBlocks.size(); i += kBlocksPerSample)
    if (space.blocks[freshBlocks[i]].use == Block::Use::Small)
      forEachFreshCell(freshBlocks[i], freshCellObserver);
}

char *Collector::allocatedEnd(BlockIndex index) const {
  const Block &block = space.blocks[index];
  char *end = space.start(index) + usableBytes(block.cellSize());
  return sizeClasses[block.sizeClass].end == end ? heap.allocators[block.sizeClass].cursor : end;
}

Cell *Collector::findCell(uintptr_t address) const {
  if (!space.contains(address))
    return nullptr;
  const Block &block = space.blocks[space.indexOf(address)];
  if (block.use == Block::Use::Free)
    return nullptr;
  char *cell = space.cellStart(address);
  if (space.isOld(cell))
    return reinterpret_cast<Cell *>(cell);
  // Any other cell is garbage, with dangling pointers, unless the allocator has passed it.
  if (!space.blocks[space.indexOf(reinterpret_cast<uintptr_t>(cell))].isFresh)
    return nullptr;
  if (block.use == Block::Use::Small && cell >= allocatedEnd(space.indexOf(address)))
    return nullptr;
  return reinterpret_cast<Cell *>(cell);
}

[[gnu::noinline, gnu::no_sanitize_address]] void Collector::scanStack() {
  const auto *word = static_cast<const uintptr_t *>(__builtin_frame_address(0));
  rootBytes = rt.stackBase - reinterpret_cast<uintptr_t>(word);
  stackCells.clear();
  for (; reinterpret_cast<uintptr_t>(word) < rt.stackBase; ++word)
    if (Cell *cell = findCell(*word))
      stackCells.push_back(cell);
}

/// The full tracer may be given young cells here: they survive, and are old when it reads them.
void Collector::markRemembered(bool areAllKept) {
  bool isMarking = phase == Phase::Marking;
  for (Cell *cell : rememberedCells) {
    if (areAllKept)
      cell->addGcState(gc_state::kWatchStores);
    else
      youngTracer.push(cell);
    if (marker.isLent())
      marker.noteChanged(cell);
    else if (isMarking && fullTracer.isLive(cell))
      fullTracer.traceAgain(cell);
  }
  rememberedCells.clear();

  for (size_t index : dirtyCards) {
    const auto *slots =
        reinterpret_cast<const Value *>(space.base + index * BlockSpace::kBytesPerBitWord);
    for (uint64_t card = std::exchange(space.cards[index], 0); card != 0; card &= card - 1) {
      Value value = slots[std::countr_zero(card)];
      youngTracer.visit(value);
      if (marker.isLent())
        marker.noteStored(value);
      else if (isMarking)
        fullTracer.visit(value);
    }
  }
  dirtyCards.clear();
}

void Collector::markRoots(Tracer &tracer) {
  for (Cell *cell : stackCells)
    tracer.visit(cell);
  auto visitRange = [&](std::span<const Value> values) {
    rootBytes += values.size_bytes();
    for (Value value : values)
      tracer.visit(value);
  };
  for (std::span<const Value> values : rootRanges)
    visitRange(values);
  for (RootLink *link = heap.rootLinks; link; link = link->next)
    visitRange(link->roots());
  for (Cell *cell : std::span(permanentCells.cells)
                        .subspan(&tracer == &youngTracer ? permanentCells.oldCount : 0))
    tracer.visit(cell);
  permanentCells.oldCount = permanentCells.cells.size();
  rt.traceRoots(tracer);
}

void Collector::dropUnmarked(Tracer &tracer) {
  if (rt.options.verifyHeap)
    verifyMarks(tracer);
  rt.sweepWeakReferences(tracer);
  for (WeakCellList *list : weakLists)
    dropUnmarkedFrom(*list, tracer, /*finalizes=*/false);
  dropUnmarkedFrom(finalizableCells, tracer, /*finalizes=*/true);
}

} // namespace kiln
