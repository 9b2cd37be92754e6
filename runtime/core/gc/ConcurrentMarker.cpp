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
  visitNewShapes();
  return true;
}

void ConcurrentMarker::visitNewShapes() {
  while (!newShapes.empty())
    tracer.visitShape(takeLast(newShapes));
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
  shapeCapacities.clear();
}

bool ConcurrentMarker::drain(size_t maxWork) {
  size_t workLimit = tracer.work + std::min(maxWork, SIZE_MAX - tracer.work);
  for (;;) {
    // What the other thread cannot do comes first.
    for (; !leftToPauses.empty() && tracer.work < workLimit; ++tracer.work)
      perform(takeLast(leftToPauses));
    if (tracer.work >= workLimit)
      return false;
    // That thread's way is the faster one, once the layouts have been copied for it.
    if (!inlineCapacities.empty() && markSome(workLimit - tracer.work))
      visitNewShapes();
    else if (tracer.drain(workLimit - tracer.work) && reported.empty() && backlog.empty())
      return true;
    if (reported.empty())
      reported.swap(backlog);
  }
}

void ConcurrentMarker::perform(Task task) {
  Cell *cell = task.cell();
  if (task.kind() == Task::Trace)
    tracer.traceCell(cell);
  else if (task.kind() == Task::Mark && tracer.space.isOld(cell))
    tracer.visit(cell);
  else if (task.kind() == Task::Retrace)
    tracer.traceAgain(cell);
}

void ConcurrentMarker::work() {
  for (;;) {
    state.wait(State::Idle);
    if (State offered = State::Offered; state.compare_exchange_strong(offered, State::Marking)) {
      // This much takes some microseconds.
      constexpr size_t kWorkBetweenChecks = 1024;
      while (state == State::Marking && markSome(kWorkBetweenChecks)) {
      }
      state = State::Idle;
    }
  }
}

uint8_t ConcurrentMarker::noteShape(Cell seen) {
  if (seen.shapeIndex() >= shapeCapacities.size())
    shapeCapacities.resize(2 * seen.shapeIndex() + 1, kUnknownCapacity);
  if (seen.layoutIndex() >= inlineCapacities.size() ||
      inlineCapacities[seen.layoutIndex()] == kUnknownCapacity)
    return kUnknownCapacity;
  newShapes.push_back(seen.shapeIndex());
  return shapeCapacities[seen.shapeIndex()] = inlineCapacities[seen.layoutIndex()];
}

/// Traces cells that may be changing. All of it is inlined, so that its fields stay in registers.
class ConcurrentMarker::Walk {
public:
  explicit Walk(ConcurrentMarker &marker)
      : marker(marker), tracer(marker.tracer), base(tracer.base), size(tracer.size),
        marks(tracer.marks), ages(tracer.space.ages), count(marker.reachedCount) {}

  /// Gives the work that it did.
  [[gnu::always_inline]] size_t run(size_t maxWork) {
    // Tasks pass through a short queue, which gives their prefetches time to land.
    constexpr size_t kQueueSize = 32;
    std::array<Task, kQueueSize> queue;
    for (size_t head = 0, tail = 0;; perform(queue[head++ % kQueueSize])) {
      for (Task task; tail - head < kQueueSize && findTask(task, maxWork); ++work) {
        __builtin_prefetch(task.cell());
        __builtin_prefetch(reinterpret_cast<char *>(task.cell()) + 32);
        __builtin_prefetch(marks + wordOf(task.cell()) / 64);
        __builtin_prefetch(ages + wordOf(task.cell()) / 64);
        queue[tail++ % kQueueSize] = task;
      }
      if (head == tail)
        break;
    }
    marker.reachedCount = count;
    return work;
  }

private:
  [[gnu::always_inline]] bool findTask(Task &task, size_t maxWork) {
    while (count == 0 && !tracer.longRanges.empty() && work < maxWork) [[unlikely]] {
      makeRoom();
      reachAll(tracer.takePartOfRange());
      ++work;
    }
    if (work >= maxWork)
      return false;
    if (count != 0) [[likely]]
      task = stack[--count];
    else if (tracer.top != tracer.stack.data())
      task = {*--tracer.top, Task::Trace};
    else if (!marker.reported.empty())
      task = takeLast(marker.reported);
    else
      return false;
    return true;
  }

  [[gnu::always_inline]] void perform(Task task) {
    size_t word = wordOf(task.cell());
    uint64_t bit = uint64_t{1} << (word % 64);
    if (task.kind() == Task::Mark) [[likely]] {
      if (marks[word / 64] & bit)
        return;
      // A young collection may be just about to reach it.
      if (!isOld(word)) [[unlikely]]
        return leave(marker, task);
      marks[word / 64] |= bit;
      task = {task.cell(), Task::Trace};
    } else if (!(marks[word / 64] & bit)) {
      return;
    }
    if (tracer.waiting) [[unlikely]]
      tracer.releaseEphemerons(task.cell());
    makeRoom();
    if (!trace(task.cell())) [[unlikely]]
      leave(marker, task);
  }

  /// For all that one cell can push.
  [[gnu::always_inline]] void makeRoom() {
    constexpr size_t kRoom = 2 * Tracer::kLongRange;
    if (count + kRoom > capacity) [[unlikely]] {
      marker.reached.resize(capacity = 2 * (count + kRoom));
      stack = marker.reached.data();
    }
  }

  [[gnu::noinline]] static void leave(ConcurrentMarker &marker, Task task) {
    marker.leftToPauses.push_back(task);
  }

  /// These give false if the cell must be left to a pause.
  [[gnu::always_inline]] bool trace(Cell *cell) {
    Cell seen{readRacing(cell->header)};
    if (isObjectKind(seen.kind()))
      return traceObject(static_cast<Object *>(cell), seen);
    switch (seen.kind()) {
    case CellKind::String:
      if (auto *string = static_cast<LinkedString *>(cell); seen.layoutIndex() & String::kLinked) {
        reachField(string->left);
        if (readRacing(string->chars) == nullptr)
          reachField(string->right);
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
      reachField(storage->elements);
      reachAll({storage->slots(), readRacing(storage->slotCount)});
      return true;
    }
    case CellKind::ElementBuffer:
      reachField(static_cast<ElementBuffer *>(cell)->owner);
      return true;
    case CellKind::BigInt:
    case CellKind::ByteArray:
    case CellKind::StringBuffer:
      return true;
    default:
      return false;
    }
  }

  [[gnu::always_inline]] bool traceObject(Object *object, Cell seen) {
    uint8_t slotCount = seen.shapeIndex() < marker.shapeCapacities.size()
                            ? marker.shapeCapacities[seen.shapeIndex()]
                            : kUnknownCapacity;
    if (slotCount == kUnknownCapacity) [[unlikely]]
      slotCount = marker.noteShape(seen);
    if (slotCount == kUnknownCapacity) [[unlikely]]
      return false;
    assert(slotCount == marker.inlineCapacities[seen.layoutIndex()]);
    reachField(object->storage);
    if (seen.kind() == CellKind::Object) {
      reachAll({object->inlineSlots(), slotCount});
      return true;
    }
    if (seen.kind() == CellKind::Function) {
      auto *function = static_cast<Function *>(object);
      const Code *code = readRacing(function->code);
      if (const Unit *unit = readRacing(code->unit))
        reachField(unit->keeper);
      reachField(function->rareData);
      reachAll({function->captures(), readRacing(code->captureCount)});
      return true;
    }
    return isDenseArrayKind(seen.kind()) &&
           traceElements(static_cast<Array *>(object), seen.kind());
  }

  /// The length may not be that of the elements, so their cell's end bounds it.
  [[gnu::always_inline]] bool traceElements(Array *array, CellKind kind) {
    // In this order, Array::dropFront can only make the range too long.
    size_t length = readRacing(array->length);
    Value *elements = readRacing(array->elements);
    if (kind < CellKind::ArrayAny && elements == reinterpret_cast<Value *>(array + 1))
      return true;
    std::span<char> container = cellAround(tracer.space, elements - 1);
    // The block of a young cell may be changing, but not that of an old one.
    if (container.empty() || !isOld(wordOf(container.data())))
      return false;
    container = cellAround(tracer.space, container.data());
    auto *start = reinterpret_cast<Value *>(container.data());
    Value *end = start + container.size() / sizeof(Value);
    if (elements <= start || elements > end)
      return false;
    if (reinterpret_cast<Cell *>(start) != array)
      reach(reinterpret_cast<uintptr_t>(start));
    if (kind >= CellKind::ArrayAny)
      reachAll({elements, std::min<size_t>(length, end - elements)});
    return true;
  }

  /// What a slot holds is hard to predict, so this does not branch on it.
  [[gnu::always_inline]] void reach(uint64_t bits) {
    stack[count] = {reinterpret_cast<Cell *>(bits), Task::Mark};
    count += bits - base < size ? 1 : 0;
  }

  template <typename T> [[gnu::always_inline]] void reachField(const T &field) {
    reach(readRacing(reinterpret_cast<const uint64_t &>(field)));
  }

  [[gnu::always_inline]] void reachAll(std::span<const Value> slots) {
    if (slots.size() > Tracer::kLongRange) [[unlikely]]
      return tracer.longRanges.push_back({slots.data(), slots.size()});
    for (const Value &slot : slots)
      reachField(slot);
    work += slots.size() / 8;
  }

  size_t wordOf(const void *cell) const { return (reinterpret_cast<uintptr_t>(cell) - base) / 8; }
  bool isOld(size_t word) const { return (readRacing(ages[word / 64]) >> (word % 64) & 1) != 0; }

  ConcurrentMarker &marker;
  Tracer &tracer;
  const uint64_t base;
  const uint64_t size;
  uint64_t *const marks;
  const uint64_t *const ages;
  Task *stack = marker.reached.data();
  size_t capacity = marker.reached.size();
  size_t count;
  size_t work = 0;
};

bool ConcurrentMarker::markSome(size_t maxWork) {
  size_t work = Walk(*this).run(maxWork);
  tracer.work += work;
  return work != 0;
}

} // namespace kiln
