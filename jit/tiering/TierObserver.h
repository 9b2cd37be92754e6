//===- TierObserver.h - What the tiers tell a profiler --------------------===//
#pragma once

#include "analysis/facts/ExitReason.h"
#include "runtime/core/vm/Tiering.h"

namespace kiln {

class TierObserver {
public:
  virtual ~TierObserver() = default;

  virtual void noteDeopt(CodePosition position, ExitReason reason) = 0;
  /// See Tiering::capacityChosen.
  virtual void noteCapacity(const Code &newTarget, const Object *prototype, uint32_t capacity) = 0;
  /// The frame is at the header of a loop, which has run so often.
  virtual void noteLoop(Frame &frame, uint64_t round) = 0;
  /// The process is about to exit.
  virtual void finish() = 0;
};

} // namespace kiln
