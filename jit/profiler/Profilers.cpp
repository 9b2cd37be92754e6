//===- Profilers.cpp - Starts the profilers that the options ask for ------===//

#include "jit/profiler/Profilers.h"

#include "jit/profiler/CpuProfile.h"
#include "jit/profiler/ProfileWriter.h"
#include "jit/tiering/Tiers.h"

namespace kiln {
namespace {

class Profilers final : public TierObserver {
public:
  explicit Profilers(Runtime &rt) : rt(rt) {}

  void noteDeopt(CodePosition position, ExitReason reason) override {
    noteDeoptInProfile(position, reason);
  }
  void noteCapacity(const Code &newTarget, const Object *prototype, uint32_t capacity) override {
    noteCapacityInProfile(newTarget, prototype, capacity);
  }
  void noteLoop(Frame &frame, uint64_t round) override { noteLoopInProfile(frame, round); }
  void finish() override {
    finishCpuProfile(rt);
    finishSavedProfile(rt);
  }

private:
  Runtime &rt;
};

} // namespace

void startProfilers(Runtime &rt) {
  if (rt.options.cpuProfile || !rt.options.profileOut.empty())
    Tiers::of(rt).observer = new Profilers(rt);
  if (rt.options.cpuProfile)
    startCpuProfile(rt);
  if (!rt.options.profileOut.empty())
    startSavedProfile(rt);
}

} // namespace kiln
