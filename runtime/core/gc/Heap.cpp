//===- Heap.cpp - The heap's slow paths, and its plain arrays -------------===//

#include "runtime/core/gc/Collector.h"
#include "runtime/core/gc/HeapArrays.h"
#include "runtime/core/state/Runtime.h"
#include "runtime/system/Output.h"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <new>
#include <unistd.h>

namespace kiln {

void Heap::initialize(Runtime &rt, const RuntimeOptions &options) {
  std::set_new_handler(exitOutOfMemory);
  settledMask = gc_state::kOld;
  collector = new Collector(rt, options);
}

void *Heap::allocateSlow(uint32_t sizeClass) { return collector->refill(sizeClass); }

void *Heap::allocateCoarse(size_t bytes) {
  if (bytes <= kMaxSmallSize) {
    uint32_t sizeClass = sizeClassOf(bytes);
    return allocateInClass(sizeClass, kCellSizes[sizeClass]);
  }
  void *cell = collector->allocateLarge(bytes, /*zeroed=*/false);
  if (!cell)
    exitOutOfMemory();
  return cell;
}

void *Heap::tryAllocateZeroed(size_t bytes) {
  if (bytes > kMaxSmallSize)
    return collector->allocateLarge(bytes, /*zeroed=*/true);
  return std::memset(allocate(bytes), 0, bytes);
}

void Heap::writeBarrierSlow(Cell *owner, const void *slot) { collector->remember(owner, slot); }

void Heap::addRootRange(std::span<const Value> values) {
  if (!values.empty())
    collector->rootRanges.push_back(values);
}

void Heap::removeRootRange(const Value *first) {
  std::erase_if(collector->rootRanges, [&](auto range) { return range.data() == first; });
}

void Heap::makePermanent(Cell *cell) {
  if (!collector->contains(cell) || (cell->gcState() & gc_state::kPermanent))
    return;
  cell->addGcState(gc_state::kPermanent);
  collector->permanentCells.add(cell);
}

void Heap::addFinalizer(Cell *cell) { collector->finalizableCells.add(cell); }
void Heap::addWeakList(WeakCellList *list) { collector->weakLists.push_back(list); }
void Heap::noteExternalAllocation(size_t bytes) { collector->pacer.noteExternalAllocation(bytes); }
void Heap::collect(CollectionKind kind) { collector->collect(kind); }

void exitOutOfMemory() {
  flushOutput();
  std::fputs("kiln: out of memory: the JavaScript heap is full, or the system refused more "
             "(KILN_OPTIONS=--max-heap=MEGABYTES sets the heap's limit)\n",
             stderr);
  // Node's status when it runs out of memory.
  _exit(134);
}

ValueArray *ValueArray::create(Runtime &rt, size_t length) {
  auto *array = static_cast<ValueArray *>(
      rt.heap.tryAllocateZeroed(sizeof(ValueArray) + length * sizeof(Value)));
  if (!array)
    exitOutOfMemory();
  array->header = makeHeader(kKind);
  array->length = length;
  return array;
}

ValueArray *ValueArray::create(Runtime &rt, std::span<const Value> values) {
  auto *array = rt.heap.allocateCell<ValueArray>(makeHeader(kKind), values.size_bytes());
  array->length = values.size();
  std::ranges::copy(values, array->data());
  return array;
}

void traceValueArray(Tracer &tracer, Cell *cell) { tracer.visit(cell->as<ValueArray>()->values()); }

ByteArray *ByteArray::tryCreate(Runtime &rt, size_t length) {
  auto *array = static_cast<ByteArray *>(rt.heap.tryAllocateZeroed(sizeof(ByteArray) + length));
  if (array) {
    array->header = makeHeader(kKind);
    array->length = length;
  }
  return array;
}

ByteArray *ByteArray::create(Runtime &rt, size_t length) {
  ByteArray *array = tryCreate(rt, length);
  if (!array)
    exitOutOfMemory();
  return array;
}

} // namespace kiln
