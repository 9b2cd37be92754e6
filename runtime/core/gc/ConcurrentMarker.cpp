//===- ConcurrentMarker.cpp - Marks on another thread, between pauses -----===//

#include "runtime/core/gc/ConcurrentMarker.h"

#include "runtime/core/gc/BlockSpace.h"
#include "runtime/core/gc/HeapArrays.h"
#include "runtime/core/object/Array.h"
#include "runtime/core/object/Function.h"

namespace kiln {
namespace {

constexpr uint8_t kUnknownCapacity = UINT8_MAX;

/// Reads, in order and just once, a field that the program may be writing with a plain store. The
/// race is meant, so the sanitizer is not shown it.
template <typename T> T readRacing(const T &field) {
  T value;
  asm volatile("mov %1, %0" : "=r"(value) : "m"(field));
  return value;
}

/// The bytes of the cell that holds `address`. If its block is changing they are any part of the
/// heap, or none.
[[gnu::always_inline]] inline std::span<char> cellAround(const BlockSpace &space,
                                                         const void *address) {
  uintptr_t offset = reinterpret_cast<uintptr_t>(address) - space.base;
  if (offset >= space.reservedBytes)
    return {};
  BlockIndex index = offset / kBlockSize;
  const Block &block = space.blocks[index];
  Block::Use use = readRacing(block.use);
  if (use == Block::Use::Small) {
    size_t size = kCellSizes[readRacing(block.sizeClass)];
    size_t position = offset % kBlockSize * readRacing(block.reciprocal) >> 32;
    return {space.start(index) + position * size % kBlockSize, size};
  }
  BlockIndex head = use == Block::Use::LargeHead ? index : std::min(readRacing(block.head), index);
  return {space.start(head), readRacing(space.blocks[head].blockCount) * kBlockSize};
}

template <typename Tasks> auto takeLast(Tasks &tasks) {
  auto last = tasks.back();
  tasks.pop_back();
  return last;
}

} // namespace

void ConcurrentMarker::lend() {
  constexpr size_t kStackBytes = 128 << 10;
  auto run = [](void *self) -> void * { static_cast<ConcurrentMarker *>(self)->work(); };
  if (!HelperThread::hasOtherCore() || !thread.start(kStackBytes, run, this))
    return;
  if (reported.empty())
    reported.swap(backlog);
  learnLayouts();
  hasLent = true;
  thread.keepOffThisCore();
  state = State::Offered;
  state.notify_one();
}

bool ConcurrentMarker::takeBack(std::chrono::steady_clock::time_point deadline) {
  for (State seen = state; seen != State::Idle; seen = state) {
    if (seen != State::Stopping)
      state.compare_exchange_strong(seen, seen == State::Offered ? State::Idle : State::Stopping);
    else if (std::chrono::steady_clock::now() >= deadline)
      return false;
    __builtin_ia32_pause();
  }
  hasLent = false;
  while (!newShapes.empty())
    tracer.visitShape(takeLast(newShapes));
  return true;
}

void ConcurrentMarker::learnLayouts() {
  const ShapeTable &shapes = tracer.rt.shapes;
  inlineCapacities.resize(shapes.layoutCount(), kUnknownCapacity);
  for (LayoutIndex index = 0; index < inlineCapacities.size(); ++index)
    if (inlineCapacities[index] == kUnknownCapacity && !shapes.isFreeLayout(index))
      inlineCapacities[index] = shapes.layout(index).inlineCapacity;
}

void ConcurrentMarker::noteMarkingDone() {
  inlineCapacities.clear();
  isShapeReached.clear();
}

bool ConcurrentMarker::drain(size_t maxWork) {
  size_t workLimit = tracer.work + std::min(maxWork, SIZE_MAX - tracer.work);
  auto performAll = [&](auto &tasks) {
    for (; !tasks.empty() && tracer.work < workLimit; ++tracer.work)
      perform(takeLast(tasks));
  };
  // What the other thread cannot do comes first.
  performAll(leftToPauses);
  while (tracer.work < workLimit && tracer.drain(workLimit - tracer.work)) {
    if (reached.empty() && reported.empty() && backlog.empty())
      return true;
    performAll(reached);
    performAll(reported);
    performAll(backlog);
  }
  return false;
}

void ConcurrentMarker::perform(Task task) {
  Cell *cell = task.cell();
  if (task.kind() == Task::Trace)
    tracer.traceCell(cell);
  else if (task.kind() == Task::Mark && tracer.space.isOld(cell))
    tracer.visit(cell);
  else if (task.kind() == Task::Retrace && tracer.isLive(cell))
    tracer.traceAgain(cell);
}

void ConcurrentMarker::work() {
  for (;;) {
    state.wait(State::Idle);
    if (State offered = State::Offered; state.compare_exchange_strong(offered, State::Marking)) {
      markUntilStopped();
      state = State::Idle;
    }
  }
}

void ConcurrentMarker::markUntilStopped() {
  // Tasks pass through a short queue, which gives their prefetches time to land.
  constexpr size_t kQueueSize = 32;
  std::array<Task, kQueueSize> queue;
  for (size_t head = 0, tail = 0;; performRacing(queue[head++ % kQueueSize])) {
    for (Task task; tail - head < kQueueSize &&
                    state.load(std::memory_order_relaxed) == State::Marking && findTask(task);) {
      size_t word = (Value(task.cell()).bits() - tracer.base) / BlockSpace::kBytesPerBitWord;
      __builtin_prefetch(task.cell());
      __builtin_prefetch(reinterpret_cast<char *>(task.cell()) + 32);
      __builtin_prefetch(tracer.marks + word);
      __builtin_prefetch(tracer.space.ages + word);
      queue[tail++ % kQueueSize] = task;
    }
    if (head == tail)
      return;
  }
}

[[gnu::always_inline]] inline bool ConcurrentMarker::findTask(Task &task) {
  while (reached.empty() && !tracer.longRanges.empty() &&
         state.load(std::memory_order_relaxed) == State::Marking)
    reachAll(tracer.takePartOfRange());
  if (!reached.empty())
    task = takeLast(reached);
  else if (tracer.top != tracer.stack.data())
    task = {*--tracer.top, Task::Trace};
  else if (!reported.empty())
    task = takeLast(reported);
  else
    return false;
  return true;
}

[[gnu::always_inline]] inline void ConcurrentMarker::performRacing(Task task) {
  Cell *cell = task.cell();
  if (task.kind() == Task::Mark) {
    if (tracer.isLive(cell))
      return;
    // A young collection may be just about to reach it.
    if (!isOld(cell))
      return leftToPauses.push_back(task);
    tracer.mark(Value(cell).bits());
    task = {cell, Task::Trace};
  } else if (!tracer.isLive(cell)) {
    return;
  }
  if (tracer.waiting) [[unlikely]]
    tracer.releaseEphemerons(cell);
  if (!trace(cell))
    leftToPauses.push_back(task);
}

[[gnu::always_inline]] inline bool ConcurrentMarker::trace(Cell *cell) {
  Cell seen{readRacing(cell->header)};
  switch (seen.kind()) {
  case CellKind::String:
    if (auto *string = static_cast<LinkedString *>(cell); seen.layoutIndex() & String::kLinked) {
      reach(&string->left);
      if (readRacing(string->chars) == nullptr)
        reach(&string->right);
    }
    return true;
  case CellKind::Scope:
    reachAll({static_cast<Scope *>(cell)->slots(), seen.layoutIndex()});
    return true;
  case CellKind::ValueArray: {
    auto *array = static_cast<ValueArray *>(cell);
    reachAll({array->data(), readRacing(array->length)});
    return true;
  }
  case CellKind::Storage: {
    auto *storage = static_cast<Storage *>(cell);
    reach(&storage->elements);
    reachAll({storage->slots(), readRacing(storage->slotCount)});
    return true;
  }
  case CellKind::ElementBuffer:
    reach(&static_cast<ElementBuffer *>(cell)->owner);
    return true;
  case CellKind::BigInt:
  case CellKind::ByteArray:
  case CellKind::StringBuffer:
    return true;
  default:
    return isObjectKind(seen.kind()) && traceObject(static_cast<Object *>(cell), seen.header);
  }
}

[[gnu::always_inline]] inline bool ConcurrentMarker::traceObject(Object *object, uint64_t header) {
  Cell seen{header};
  if (seen.shapeIndex() >= isShapeReached.size())
    isShapeReached.resize(2 * seen.shapeIndex() + 1);
  if (!isShapeReached[seen.shapeIndex()]) {
    isShapeReached[seen.shapeIndex()] = true;
    newShapes.push_back(seen.shapeIndex());
  }
  reach(&object->storage);
  if (seen.kind() == CellKind::Object) {
    if (seen.layoutIndex() >= inlineCapacities.size() ||
        inlineCapacities[seen.layoutIndex()] == kUnknownCapacity)
      return false;
    reachAll({object->inlineSlots(), inlineCapacities[seen.layoutIndex()]});
    return true;
  }
  if (seen.kind() == CellKind::Function) {
    auto *function = static_cast<Function *>(object);
    const Code *code = readRacing(function->code);
    if (const Unit *unit = readRacing(code->unit))
      reach(&unit->keeper);
    reach(&function->rareData);
    reachAll({function->captures(), readRacing(code->captureCount)});
    return true;
  }
  return isDenseArrayKind(seen.kind()) && traceElements(static_cast<Array *>(object), seen.kind());
}

/// The length may not be that of the elements, so their cell's end bounds it.
[[gnu::always_inline]] inline bool ConcurrentMarker::traceElements(Array *array, CellKind kind) {
  // In this order, Array::dropFront can only make the range too long.
  size_t length = readRacing(array->length);
  Value *elements = readRacing(array->elements);
  if (kind < CellKind::ArrayAny && elements == reinterpret_cast<Value *>(array + 1))
    return true;
  std::span<char> container = cellAround(tracer.space, elements - 1);
  // The block of a young cell may be changing, but not that of an old one.
  if (container.empty() || !isOld(container.data()))
    return false;
  container = cellAround(tracer.space, container.data());
  auto *start = reinterpret_cast<Value *>(container.data());
  Value *end = start + container.size() / sizeof(Value);
  if (elements <= start || elements > end)
    return false;
  if (auto *cell = reinterpret_cast<Cell *>(start); cell != array)
    reached.emplace_back(cell, Task::Mark);
  if (kind >= CellKind::ArrayAny)
    reachAll({elements, std::min<size_t>(length, end - elements)});
  return true;
}

[[gnu::always_inline]] inline void ConcurrentMarker::reach(const void *slot) {
  uint64_t bits = readRacing(*static_cast<const uint64_t *>(slot));
  if (bits - tracer.base < tracer.size)
    reached.emplace_back(Value::fromBits(bits).asCell(), Task::Mark);
}

[[gnu::always_inline]] inline void ConcurrentMarker::reachAll(std::span<const Value> slots) {
  if (slots.size() > Tracer::kLongRange) [[unlikely]]
    return tracer.longRanges.push_back(slots);
  for (const Value &slot : slots)
    reach(&slot);
}

[[gnu::always_inline]] inline bool ConcurrentMarker::isOld(const void *cell) const {
  size_t word = (reinterpret_cast<uintptr_t>(cell) - tracer.base) / 8;
  return ((readRacing(tracer.space.ages[word / 64]) >> (word % 64)) & 1) != 0;
}

} // namespace kiln
