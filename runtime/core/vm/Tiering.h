//===- Tiering.h - The runtime's one interface to compiled code -----------===//
#pragma once

#include "runtime/core/value/Result.h"

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace kiln {

struct Code;
struct Frame;
struct Unit;
namespace regexp {
class MatcherSource;
} // namespace regexp

struct CodePosition {
  Code *code;
  uint32_t offset;
};

class Tiering {
public:
  virtual ~Tiering() = default;

  /// A bytecode function's Code has been initialized. This may set its entry, instanceCapacity,
  /// literal capacities and hasLoopEntries.
  virtual void codeCreated(Code &code) = 0;
  /// A watched property or a protector is changing. It is called in the middle of the change, so
  /// it must not look at objects or allocate cells.
  virtual void assumptionsBroken() = 0;
  /// `frame.pc` is at the LoopHeader of `loop`. This may run the frame for a while, and gives the
  /// function's result if it gets that far. Else the interpreter goes on at `frame.pc` (past it,
  /// if that is still this LoopHeader).
  virtual std::optional<Result<Value>> enterLoop(Frame &frame, uint32_t loop) = 0;
  /// If `returnAddress` is in compiled code, appends the calls under way in that native frame,
  /// innermost first. `framePointer` is that frame's. Returns true if the last of them stands for
  /// the next interpreter frame, as in a loop entered from it.
  virtual bool describeFrame(const void *returnAddress, const void *framePointer,
                             std::vector<CodePosition> &positions) = 0;
  virtual regexp::MatcherSource &matchers() = 0;
  /// From now on, a closure of `newTarget` gives objects with this prototype so many inline slots.
  virtual void capacityChosen(const Code &newTarget, const Object *prototype, uint32_t capacity) {}
  /// For the collector, before and after it marks.
  virtual void traceRoots(Tracer &tracer) {}
  virtual void sweep(Tracer &tracer) {}
  /// These have died in an earlier collection, and are about to be freed.
  virtual void forgetUnits(std::span<Unit *const> dead) {}
  /// The process is about to exit.
  virtual void finish() {}
  /// Where the function's next call starts, once all compilations under way have finished.
  virtual const char *tierOf(Code &code) { return "interpreter"; }
  /// For --trace-ic: an inline cache of the running instruction has changed.
  virtual void traceCache(const std::string &detail) {}
  /// Adds its lines to the report of --stats.
  virtual void printStats() {}
};

} // namespace kiln
