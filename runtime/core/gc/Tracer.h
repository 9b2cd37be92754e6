//===- Tracer.h - What trace hooks report references to -------------------===//
#pragma once

#include "runtime/core/value/Value.h"

#include <span>
#include <vector>

namespace kiln {

class BlockSpace;
struct WaitingEphemerons;

/// For a cell with weak references. Stores into it still need Heap::writeBarrier, for keys too.
struct WeakHooks {
  /// Visits the values whose keys are live. May be null.
  void (*traceEphemerons)(Tracer &, Cell *);
  /// Forgets what is not live.
  void (*sweep)(Tracer &, Cell *);
};

class Tracer {
public:
  enum class Purpose : uint8_t { Young, Full, VerifyYoung, VerifyFull };

  Tracer(Runtime &rt, BlockSpace &space, Purpose purpose, uint64_t *marks);

  /// Null and static cells are fine.
  void visit(const Cell *cell) { visit(Value(cell)); }
  void visit(Value value) {
    if (mark(value.bits()))
      push(value.asCell());
  }
  void visit(std::span<const Value> values) {
    if (values.size() > kLongRange && deferLongRange(values)) [[unlikely]]
      return;
    for (Value value : values)
      visit(value);
  }
  /// Visits `value` as soon as `key` is live. Use it in WeakHooks::traceEphemerons: a chain of
  /// entries then takes linear time.
  void visitEphemeron(Value key, Value value);
  /// Keeps the cell that holds `address`, without tracing it.
  void keepContainer(const void *address);
  /// Keeps a shape, its layout and its prototype.
  void visitShape(ShapeIndex shape);
  /// Call this from the trace hook of `cell`.
  void deferWeak(Cell *cell, const WeakHooks &hooks) { weakCells.push_back({cell, &hooks}); }

  /// True for anything that is not a heap cell.
  bool isLive(Value value) const {
    uint64_t offset = value.bits() - base;
    return offset >= size || ((marks[offset / 512] >> (offset / 8 % 64)) & 1) != 0;
  }
  bool isFullCollection() const { return purpose == Purpose::Full; }

private:
  friend class Collector;
  friend class ConcurrentMarker;
  struct WeakCell {
    Cell *cell;
    const WeakHooks *hooks;
  };

  static constexpr uint8_t kSurvivorState = gc_state::kOld | gc_state::kWatchStores;

  /// A range of more values is marked in parts.
  static constexpr size_t kLongRange = 1024;

  /// Rereading this much takes no longer than tracing a cell.
  static constexpr size_t kRereadBytesPerWork = 512;

  /// One range test rejects every value that is not a heap cell.
  bool mark(uint64_t address) {
    if (isLive(Value::fromBits(address)))
      return false;
    uint64_t offset = address - base;
    marks[offset / 512] |= uint64_t{1} << (offset / 8 % 64);
    return true;
  }
  void push(Cell *cell) {
    if (top == stackEnd) [[unlikely]]
      growStack();
    *top++ = cell;
  }
  void growStack();
  void traceCell(Cell *cell);
  void releaseEphemerons(Cell *key);
  bool deferLongRange(std::span<const Value> values);
  std::span<const Value> takePartOfRange();
  void markPartOfRange();
  /// For a marked cell that has changed.
  void traceAgain(Cell *cell);
  /// Gives whether it ran out of cells before it did `maxWork`.
  bool drain(size_t maxWork);
  void drainStack(size_t workLimit);
  void traceEphemerons();
  /// Marks all that is reachable, through ephemerons too, then sweeps the weak cells.
  void finish();

  Runtime &rt;
  BlockSpace &space;
  uint64_t base;
  uint64_t size;
  uint64_t *marks;
  Cell **top = nullptr;
  Cell **stackEnd = nullptr;
  std::vector<Cell *> stack;
  std::vector<WeakCell> weakCells;
  /// Null unless some value waits for its key.
  WaitingEphemerons *waiting = nullptr;
  /// Slots of marked cells that are still to be read.
  std::vector<std::span<const Value>> longRanges;
  /// One for each cell that has been traced, or for as long a time.
  size_t work = 0;
  /// In long ranges and weak tables.
  size_t rereadBytes = 0;
  Purpose purpose;
  bool defersLongRanges;
};

[[noreturn]] void failVerification(const char *fault);

} // namespace kiln
