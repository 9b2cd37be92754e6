//===- Tracer.cpp - The marking loop --------------------------------------===//

#include "runtime/gc/Tracer.h"

#include "runtime/gc/BlockSpace.h"
#include "runtime/object/Object.h"

#include <unordered_map>

namespace kiln {

struct WaitingEphemerons {
  std::unordered_multimap<Cell *, Value> valuesByKey;
};

namespace {

using TraceHook = void (*)(Tracer &, Cell *);
constexpr auto kTraceHooks = [] {
  std::array<TraceHook, kCellKindCount> hooks{};
#define KILN_CELL(Name, trace, finalize) hooks[static_cast<size_t>(CellKind::Name)] = trace;
#define KILN_OBJECT(Name, trace, finalize, objectHooks) KILN_CELL(Name, trace, finalize)
#include "runtime/value/CellKinds.def"
  return hooks;
}();

} // namespace

void traceNothing(Tracer &, Cell *) {}
void finalizeNothing(Cell *) {}

Tracer::Tracer(Runtime &rt, BlockSpace &space)
    : rt(rt), space(space), base(space.base), size(space.reservedBytes), marks(space.marks) {}

void Tracer::keepContainer(const void *address) {
  auto bits = reinterpret_cast<uintptr_t>(address);
  if (bits - base < size)
    mark(reinterpret_cast<uintptr_t>(space.cellStart(bits)));
}

/// A young collection frees no shape, and treats the new ones as roots.
void Tracer::visitShape(ShapeIndex shape) {
  if (isFull && !rt.shapes.shapes[shape].isMarked)
    rt.shapes.trace(*this, shape);
}

void Tracer::visitEphemeron(Value key, Value value) {
  if (isLive(key)) {
    visit(value);
  } else if (!isLive(value)) {
    if (!waiting)
      waiting = new WaitingEphemerons;
    waiting->valuesByKey.emplace(key.asCell(), value);
  }
}

void Tracer::releaseEphemerons(Cell *key) {
  auto [first, last] = waiting->valuesByKey.equal_range(key);
  for (auto entry = first; entry != last; ++entry)
    visit(entry->second);
}

void Tracer::growStack() {
  size_t depth = top - stack.data();
  stack.resize(std::max<size_t>(2 * stack.size(), 1024));
  top = stack.data() + depth;
  stackEnd = stack.data() + stack.size();
}

void Tracer::traceCell(Cell *cell) {
  if (waiting) [[unlikely]]
    releaseEphemerons(cell);
  if (cell->is<Object>()) {
    auto *object = cell->as<Object>();
    visitShape(object->shapeIndex());
    visit(object->storage);
    if (cell->kind() == CellKind::Object) {
      visit(std::span(object->inlineSlots(), object->layout(rt).inlineCapacity));
      return;
    }
  }
  kTraceHooks[static_cast<size_t>(cell->kind())](*this, cell);
}

void Tracer::drain() {
  constexpr uint64_t kSurvivor = uint64_t{gc_state::kOld | gc_state::kWatchStores}
                                 << Cell::kGcStateShift;
  // Cells pass through a short queue, which gives their prefetches time to land.
  constexpr size_t kQueueSize = 16;
  Cell *queue[kQueueSize];
  size_t head = 0;
  size_t tail = 0;

  // Ordinary objects are most of a heap, so they have a path of their own that works in locals.
  const uint64_t heapBase = base;
  const uint64_t heapSize = size;
  uint64_t *const markWords = marks;
  markWords[heapSize / BlockSpace::kBytesPerBitWord] = 1;
  Cell **next = top;
  for (;;) {
    while (tail - head < kQueueSize && next != stack.data()) {
      Cell *cell = *--next;
      __builtin_prefetch(cell);
      __builtin_prefetch(reinterpret_cast<char *>(cell) + 32);
      queue[tail++ % kQueueSize] = cell;
    }
    if (head == tail)
      break;
    Cell *cell = queue[head++ % kQueueSize];
    // The test leaves the cache lines of old cells clean.
    if ((cell->header & kSurvivor) != kSurvivor)
      cell->header |= kSurvivor;

    auto *object = static_cast<Object *>(cell);
    if (cell->kind() != CellKind::Object || object->storage || waiting ||
        stackEnd - next <= kMaxInlineCapacity ||
        (isFull && !rt.shapes.shapes[object->shapeIndex()].isMarked)) {
      top = next;
      if (stackEnd - top <= kMaxInlineCapacity)
        growStack();
      traceCell(cell);
      next = top;
      continue;
    }
    // What a slot holds is hard to predict, so this has no branch: a value that is not a heap cell
    // tests the spare mark past the end, which is set.
    for (Value value : std::span(object->inlineSlots(), object->layout(rt).inlineCapacity)) {
      uint64_t word = std::min(value.bits() - heapBase, heapSize) / 8;
      uint64_t bits = markWords[word / 64];
      markWords[word / 64] = bits | uint64_t{1} << (word % 64);
      *next = value.asCell();
      next += ~bits >> (word % 64) & 1;
    }
  }
  top = next;
}

void Tracer::finish() {
  drain();
  for (bool hasMarked = true; hasMarked;) {
    hasMarked = false;
    // Tracing may append to the list.
    for (size_t i = 0; i < weakCells.size(); ++i) {
      if (auto *traceEphemerons = weakCells[i].hooks->traceEphemerons)
        traceEphemerons(*this, weakCells[i].cell);
      hasMarked |= top != stack.data();
      drain();
    }
    delete waiting;
    waiting = nullptr;
  }
  for (const WeakCell &weak : weakCells)
    weak.hooks->sweep(*this, weak.cell);
  weakCells.clear();
}

} // namespace kiln
