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
  size_t depth = stack.size();
  stack.resize(std::max<size_t>(2 * depth, 1024));
  top = stack.data() + depth;
  stackEnd = stack.data() + stack.size();
}

[[gnu::always_inline]] inline void Tracer::traceCell(Cell *cell) {
  constexpr uint8_t kSurvivor = gc_state::kOld | gc_state::kWatchStores;
  // Leaves the cache lines of old cells clean.
  if ((cell->gcState() & kSurvivor) != kSurvivor)
    cell->addGcState(kSurvivor);
  if (waiting) [[unlikely]]
    releaseEphemerons(cell);

  CellKind kind = cell->kind();
  if (isObjectKind(kind)) {
    auto *object = static_cast<Object *>(cell);
    visitShape(object->shapeIndex());
    visit(object->storage);
    if (kind == CellKind::Object) {
      visit(std::span(object->inlineSlots(), object->layout(rt).inlineCapacity));
      return;
    }
  }
  kTraceHooks[static_cast<size_t>(kind)](*this, cell);
}

void Tracer::drain() {
  // Cells pass through a short queue, which gives their prefetches time to land.
  constexpr size_t kQueueSize = 16;
  Cell *queue[kQueueSize];
  size_t head = 0;
  size_t tail = 0;
  for (;;) {
    while (tail - head < kQueueSize && top != stack.data()) {
      Cell *cell = *--top;
      __builtin_prefetch(cell);
      __builtin_prefetch(reinterpret_cast<char *>(cell) + 32);
      queue[tail++ % kQueueSize] = cell;
    }
    if (head == tail)
      return;
    traceCell(queue[head++ % kQueueSize]);
  }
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
