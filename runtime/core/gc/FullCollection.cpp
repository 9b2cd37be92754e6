//===- FullCollection.cpp - Collects old cells, a step in each pause ------===//

#include "runtime/core/gc/Collector.h"
#include "runtime/core/state/Runtime.h"

#include <utility>

namespace kiln {
namespace {

/// Each takes about a fifth of a millisecond.
constexpr size_t kBlocksSweptInPause = 2048;
constexpr size_t kBytesTrimmedInPause = 8 << 20;
constexpr size_t kBlocksSweptUnderStress = 8;
constexpr size_t kWorkBetweenClockReads = 1024;
/// It stops within microseconds, unless the system has taken its core away.
constexpr std::chrono::microseconds kWaitForMarker(100);

} // namespace

const char *Collector::advanceFullCollection(size_t youngWork, size_t upcomingBytes) {
  const char *work = "young";
  if (phase == Phase::Trimming && !space.trim(pacer.spareBytes(), kBytesTrimmedInPause))
    phase = Phase::Idle;
  bool isFirst =
      (phase == Phase::Idle || phase == Phase::Trimming) && pacer.isFullDue(upcomingBytes);
  if (isFirst)
    startMarking();
  if (phase == Phase::Marking) {
    Clock::time_point start = Clock::now();
    bool isDone = advanceMarking(youngWork, isFirst, upcomingBytes);
    pacer.markingTime += Clock::now() - start;
    if (!isDone)
      return "marking";
    finishMarking();
    work = "full";
  } else if (phase == Phase::Sweeping) {
    work = "sweeping";
  }
  if (phase == Phase::Sweeping)
    sweepSome(isStressed ? kBlocksSweptUnderStress : kBlocksSweptInPause);
  return work;
}

void Collector::completeFullCollection() {
  // One that is under way has marked cells that may have died since.
  if (phase == Phase::Marking) {
    marker.takeBack(Clock::time_point::max());
    finishMarking();
  }
  if (phase == Phase::Sweeping)
    sweepSome(SIZE_MAX);
  startMarking();
  finishMarking();
  sweepSome(SIZE_MAX);
  space.trim(pacer.spareBytes(), SIZE_MAX);
  phase = Phase::Idle;
}

void Collector::startMarking() {
  phase = Phase::Marking;
  hasReadEphemerons = false;
  pacer.noteMarkingStarted();
  markRoots(fullTracer);
}

bool Collector::advanceMarking(size_t youngWork, bool isFirst, size_t upcomingBytes) {
  bool isConcurrent = pacer.marksConcurrently();
  bool isBehind = pacer.isMarkingBehind(upcomingBytes);
  MarkingBudget budget = pacer.markingBudget(youngWork, !isConcurrent || isBehind);
  if (marker.isLent() &&
      !((isBehind || marker.isIdle()) && marker.takeBack(Clock::now() + kWaitForMarker)))
    return false;
  if (!(isFirst && isConcurrent && !isBehind) && markWithin(budget))
    return true;
  // Only when the program runs before marking ends must its changes be followed.
  if (std::exchange(heap.settledMask, 0) != 0)
    rt.followShapeChanges();
  if (isConcurrent)
    marker.lend();
  return false;
}

bool Collector::markWithin(MarkingBudget budget) {
  Clock::time_point deadline = Clock::now() + budget.time;
  fullTracer.work = 0;
  auto drain = [&] {
    while (!marker.drain(isStressed ? budget.work : kWorkBetweenClockReads))
      if (fullTracer.work >= budget.work && Clock::now() >= deadline)
        return false;
    return true;
  };
  if (!drain())
    return false;
  // Stores into roots have no barrier.
  markRoots(fullTracer);
  if (!drain())
    return false;
  // What only weak maps reach may be much, so most of it is marked before the last pause.
  if (!std::exchange(hasReadEphemerons, true))
    fullTracer.traceEphemerons();
  return drain();
}

void Collector::finishMarking() {
  markRoots(fullTracer);
  marker.drain(SIZE_MAX);
  marker.noteMarkingDone();
  pacer.noteMarkingDone();
  fullTracer.finish();
  dropUnmarked(fullTracer);
  std::swap(space.ages, space.marks);
  std::swap(youngTracer.marks, fullTracer.marks);
  heap.settledMask = gc_state::kOld;
  ++heap.stats.fullCollections;
  startSweeping();
}

} // namespace kiln
