//===- Tracer.cpp - The marking loop --------------------------------------===//

#include "runtime/core/gc/Tracer.h"

#include "runtime/core/gc/BlockSpace.h"
#include "runtime/core/object/Object.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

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
#include "runtime/core/value/CellKinds.def"
  return hooks;
}();

} // namespace

void traceNothing(Tracer &, Cell *) {}
void finalizeNothing(Cell *) {}

Tracer::Tracer(Runtime &rt, BlockSpace &space, Purpose purpose, uint64_t *marks)
    : rt(rt), space(space), base(space.base), size(space.reservedBytes), marks(marks),
      purpose(purpose), defersLongRanges(purpose == Purpose::Full) {}

void Tracer::keepContainer(const void *address) {
  auto bits = reinterpret_cast<uintptr_t>(address);
  if (bits - base < size)
    mark(reinterpret_cast<uintptr_t>(space.cellStart(bits)));
}

void Tracer::visitShape(ShapeIndex index) {
  // A young collection frees no shape, and treats the new ones as roots.
  if (purpose == Purpose::Young)
    return;
  const Shape &shape = rt.shapes.shapes[index];
  if (purpose == Purpose::Full) {
    if (!shape.isMarked)
      rt.shapes.trace(*this, index);
    return;
  }
  if (index != 0 && (shape.layout == 0 || (purpose == Purpose::VerifyFull && !shape.isMarked)))
    failVerification("a reachable shape is not marked");
  visit(shape.prototype);
}

bool Tracer::deferLongRange(std::span<const Value> values) {
  if (defersLongRanges && space.contains(reinterpret_cast<uintptr_t>(values.data()))) {
    longRanges.push_back(values);
    return true;
  }
  rereadBytes += values.size_bytes();
  return false;
}

std::span<const Value> Tracer::takePartOfRange() {
  std::span<const Value> &range = longRanges.back();
  std::span<const Value> part = range.first(std::min(range.size(), kLongRange));
  range = range.subspan(part.size());
  if (range.empty())
    longRanges.pop_back();
  return part;
}

void Tracer::markPartOfRange() {
  std::span<const Value> part = takePartOfRange();
  // An array may have shrunk since, and the slots past its end may name cells that are gone.
  for (Value value : part)
    if (!isLive(value) && space.isOld(value.asCell()))
      visit(value);
  work += part.size() / 8;
}

void Tracer::traceAgain(Cell *cell) {
  // Deferred, the ranges of a cell that changes between all pauses would pile up.
  defersLongRanges = false;
  rereadBytes = 0;
  traceCell(cell);
  work += rereadBytes / kRereadBytesPerWork;
  defersLongRanges = true;
}

void Tracer::visitEphemeron(Value key, Value value) {
  rereadBytes += 2 * sizeof(Value);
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

bool Tracer::drain(size_t maxWork) {
  size_t workLimit = work + std::min(maxWork, SIZE_MAX - work);
  while (work < workLimit) {
    if (top != stack.data())
      drainStack(workLimit);
    else if (!longRanges.empty())
      markPartOfRange();
    else
      return true;
  }
  return false;
}

void Tracer::drainStack(size_t workLimit) {
  constexpr uint64_t kSurvivor = uint64_t{kSurvivorState} << Cell::kGcStateShift;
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
  const bool readsShapes = purpose != Purpose::Young;
  const bool isVerifying = readsShapes && purpose != Purpose::Full;
  const size_t maxCells = workLimit - work;
  Cell **next = top;
  for (;;) {
    while (tail - head < kQueueSize && next != stack.data() && tail < maxCells) {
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
        (readsShapes && (isVerifying || !rt.shapes.shapes[object->shapeIndex()].isMarked))) {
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
  work += head;
}

void Tracer::traceEphemerons() {
  // A cell that changed during marking was listed each time that it was traced.
  std::ranges::sort(weakCells, {}, &WeakCell::cell);
  auto repeats = std::ranges::unique(weakCells, {}, &WeakCell::cell);
  weakCells.erase(repeats.begin(), repeats.end());
  for (const WeakCell &weak : weakCells)
    if (weak.hooks->traceEphemerons)
      weak.hooks->traceEphemerons(*this, weak.cell);
}

void Tracer::finish() {
  drain(SIZE_MAX);
  // Values wait for their keys, so only the weak cells that turn up meanwhile need another look.
  traceEphemerons();
  size_t known = weakCells.size();
  for (drain(SIZE_MAX); known < weakCells.size(); ++known) {
    if (WeakCell weak = weakCells[known]; weak.hooks->traceEphemerons)
      weak.hooks->traceEphemerons(*this, weak.cell);
    drain(SIZE_MAX);
  }
  delete std::exchange(waiting, nullptr);
  for (const WeakCell &weak : weakCells)
    weak.hooks->sweep(*this, weak.cell);
  weakCells.clear();
}

} // namespace kiln
