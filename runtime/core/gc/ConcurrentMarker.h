//===- ConcurrentMarker.h - Marks on another thread, between pauses -------===//
//
// The full collection's tracer belongs to one thread at a time: a pause lends it out, and a
// later one takes it back. Neither the program nor its young collections wait meanwhile.
//
// So the marker reads cells while they change. That is safe since no old cell is freed during
// marking, and it trusts no word unless that names an old cell. It is complete since the
// barrier reports every cell that changes. What it cannot read safely it leaves to a pause.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "runtime/core/gc/HelperThread.h"
#include "runtime/core/gc/Tracer.h"

#include <atomic>
#include <chrono>
#include <deque>

namespace kiln {

/// It must never be destroyed.
class ConcurrentMarker {
public:
  explicit ConcurrentMarker(Tracer &tracer) : tracer(tracer) {}

  /// Does nothing where there is no second core or no thread.
  void lend();
  bool isLent() const { return hasLent; }
  /// Whether the other thread has nothing more to do.
  bool isIdle() const { return state == State::Idle; }
  /// Asks the other thread to stop, and gives whether it has by `deadline`.
  bool takeBack(std::chrono::steady_clock::time_point deadline);

  /// What the barrier has reported while the tracer is lent.
  void noteChanged(Cell *owner) { backlog.emplace_back(owner, Task::Retrace); }
  void noteStored(Value value) {
    if (value.bits() - tracer.base < tracer.size)
      backlog.emplace_back(value.asCell(), Task::Mark);
  }

  /// In a pause that has the tracer: as Tracer::drain, but with all that is waiting here too.
  bool drain(size_t maxWork);
  void noteMarkingDone();

private:
  enum class State : uint8_t { Idle, Offered, Marking, Stopping };

  /// A cell, or for Mark any address in the heap, and what is to be done with it.
  class Task {
  public:
    /// Trace is for a marked cell, and Retrace for one that may be.
    enum Kind : uint8_t { Mark, Trace, Retrace };
    Task() = default;
    Task(const Cell *cell, Kind kind) : bits(reinterpret_cast<uintptr_t>(cell) / 8 * 8 | kind) {}
    Cell *cell() const { return reinterpret_cast<Cell *>(bits / 8 * 8); }
    Kind kind() const { return static_cast<Kind>(bits % 8); }

  private:
    uintptr_t bits;
  };

  void perform(Task task);
  void learnLayouts();
  void visitNewShapes();

  [[noreturn]] void work();

  // These run on the other thread, or in a pause that is behind.
  class Walk;
  /// Gives false if it found nothing to do.
  bool markSome(size_t maxWork);
  /// Gives its inline capacity, if that is known.
  uint8_t noteShape(Cell seen);

  Tracer &tracer;
  HelperThread thread;
  std::atomic<State> state = State::Idle;
  bool hasLent = false;
  std::deque<Task> backlog;

  // The rest goes with the tracer.
  /// A stack of `reachedCount` Mark tasks, with room to spare.
  alignas(64) std::vector<Task> reached;
  size_t reachedCount = 0;
  std::deque<Task> reported;
  std::deque<Task> leftToPauses;
  /// The tables of shapes and layouts move when they grow, so the other thread cannot read them.
  std::vector<uint8_t> inlineCapacities;
  /// The same by shape, for the shapes that have been reached.
  std::vector<uint8_t> shapeCapacities;
  std::vector<ShapeIndex> newShapes;
};

} // namespace kiln
