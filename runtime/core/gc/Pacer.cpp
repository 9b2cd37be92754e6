//===- Pacer.cpp - When to collect, and for how long ----------------------===//

#include "runtime/core/gc/Pacer.h"

#include "runtime/core/gc/HelperThread.h"
#include "runtime/core/state/RuntimeOptions.h"

#include <algorithm>
#include <utility>

namespace kiln {
namespace {

using namespace std::chrono_literals;

constexpr size_t kMebibyte = 1 << 20;
constexpr size_t kDefaultMinNursery = 1 * kMebibyte;
constexpr size_t kDefaultMaxNursery = 32 * kMebibyte;
constexpr size_t kMinHeadroom = 4 * kMebibyte;
/// Less is marked in about the time that it takes to wake another thread.
constexpr size_t kMinConcurrentBytes = 3 * kMebibyte;
/// Below this, even marking all of the heap is a short pause, so only throughput counts.
constexpr size_t kLargeHeapBytes = 24 * kMebibyte;
/// In a large heap a young collection must stay short though everything survives.
constexpr size_t kLargeHeapNursery = 2 * kMebibyte;
constexpr auto kSmallHeapMarkingTime = 4ms;
constexpr auto kShareWindow = 250ms;
constexpr auto kMarkingTimePerMebibyte = 350us;

size_t megabytesOr(uint32_t megabytes, size_t fallback) {
  return megabytes != 0 ? megabytes * kMebibyte : fallback;
}

/// How far the heap may outgrow what a full collection kept. Marking costs about live / headroom
/// for each byte that is promoted, so a program gets more the more of its time that has taken.
/// What it has used before does not raise its peak, and so needs no such reason.
size_t headroomFor(size_t liveBytes, size_t bytesBelowPeak, double markingShare) {
  constexpr double kNegligibleShare = 0.04;
  size_t lean = std::max(kMinHeadroom, std::min(liveBytes * 3 / 4, 3 * kMebibyte + liveBytes / 3));
  size_t ample =
      std::max({12 * kMebibyte, std::min(liveBytes * 5 / 4, 32 * kMebibyte + liveBytes / 2),
                std::min(liveBytes, 256 * kMebibyte), lean});
  double need = std::clamp(markingShare / kNegligibleShare - 1, 0.0, 1.0);
  size_t earned = lean + static_cast<size_t>(need * static_cast<double>(ample - lean));
  return std::clamp(bytesBelowPeak, earned, ample);
}

} // namespace

Pacer::Pacer(const RuntimeOptions &options)
    : isStressed(options.stressGc),
      minNurseryBytes(megabytesOr(options.minNurseryMegabytes, kDefaultMinNursery)),
      maxNurseryBytes(
          std::max(minNurseryBytes, megabytesOr(options.maxNurseryMegabytes, kDefaultMaxNursery))),
      wantedNurseryBytes(minNurseryBytes), headroomBytes(kMinHeadroom) {
  nurseryBytes = isStressed ? 0 : minNurseryBytes;
}

size_t Pacer::roomBytes() const {
  return targetBytes() - std::min(targetBytes(), oldBytes + externalBytes);
}

size_t Pacer::liveBytes() const { return keptBytes - std::min(growthWhileMarking, keptBytes / 2); }

bool Pacer::isHeapLarge() const { return liveBytes() >= kLargeHeapBytes; }

bool Pacer::expectsAllToSurvive() const {
  return isStressed ? pauses % 7 == 3 : youngBytes < trustedBytes;
}

bool Pacer::isFullDue(size_t upcomingBytes) const {
  if (isStressed && pausesSinceFull > 4 + 2 * oldBytes / (nurseryBytes + 1024))
    return true;
  return roomBytes() < reserveBytes() + std::min(upcomingBytes, oldBytes);
}

size_t Pacer::reserveBytes() const {
  return std::clamp(growthWhileMarking * 5 / 4, headroomBytes / 3,
                    isHeapLarge() ? headroomBytes / 2 : headroomBytes * 3 / 4);
}

bool Pacer::marksConcurrently() const {
  return isStressed ? pauses / 16 % 2 == 0
                    : keptBytes >= kMinConcurrentBytes && HelperThread::hasOtherCore();
}

bool Pacer::isMarkingBehind(size_t upcomingBytes) const {
  return isStressed ? pauses % 4 == 0 : roomBytes() <= upcomingBytes;
}

MarkingBudget Pacer::markingBudget(size_t youngWork, bool isUrgent) const {
  // Marking ends because it outruns promotion.
  size_t work = (isUrgent ? 4 : 1) * youngWork + 256;
  if (isStressed)
    return {work, {}};
  if (isUrgent && !isHeapLarge())
    return {work, kSmallHeapMarkingTime};
  return {work, kMarkingTimePerMebibyte * std::max<size_t>(youngBytes / kMebibyte, 1)};
}

void Pacer::noteMarkingDone() {
  overshootBytes = oldBytes - std::min(oldBytes, targetBytes());
  growthWhileMarking = oldBytes - std::min(oldBytes, bytesBeforeMarking);
}

void Pacer::noteExternalAllocation(size_t bytes) {
  youngBytes += bytes;
  youngExternalBytes += bytes;
  externalBytes += bytes;
}

void Pacer::noteYoungCollection(size_t survivedBytes, size_t rereadBytes, bool keptAll) {
  if (keptAll)
    trustedBytes -= std::min(trustedBytes, youngBytes);
  else
    trustedBytes = survivedBytes * 8 >= youngBytes * 7 ? oldBytes / 4 : 0;
  // A small nursery stays in the cache. A larger one is better only while the small one keeps
  // promoting, or rereading a deep stack.
  lastRereadBytes = rereadBytes;
  size_t work = survivedBytes + rereadBytes / 2;
  if (work * 16 > youngBytes)
    wantedNurseryBytes = std::min(wantedNurseryBytes * 2, maxNurseryBytes);
  else if (work * 64 < youngBytes)
    wantedNurseryBytes = std::max(wantedNurseryBytes - wantedNurseryBytes / 8, minNurseryBytes);
}

void Pacer::noteSweepingDone(size_t peakBytes, size_t outsideBytes) {
  externalBytes = 0;
  keptBytes = oldBytes;
  Clock::time_point now = Clock::now();
  std::chrono::duration<double> cycle = now - std::exchange(cycleStart, now);
  // An average over some time, since one cycle of a heap that is being built says little.
  double weight = std::min(cycle / kShareWindow, 1.0);
  markingShare += weight * (std::exchange(markingTime, {}) / cycle - markingShare);
  // Aiming at the peak itself would raise it in every cycle, by what marking overshoots.
  size_t bytesBelowPeak = peakBytes - std::min(peakBytes, keptBytes + overshootBytes);
  headroomBytes = headroomFor(liveBytes() + outsideBytes, bytesBelowPeak, markingShare);
  pausesSinceFull = 0;
}

void Pacer::planNursery(bool isMarking) {
  youngBytes = youngExternalBytes = 0;
  ++pauses;
  ++pausesSinceFull;
  // Both generations share the headroom, so a large nursery does not raise the peak.
  size_t limit = isMarking ? 0 : roomBytes();
  if (marksConcurrently())
    limit -= std::min(limit, reserveBytes() * 3 / 4);
  if (isHeapLarge())
    limit = std::min(limit, kLargeHeapNursery);
  // What is reread makes a pause long whatever the nursery's size, so it should be seldom.
  limit = std::max(limit, 8 * lastRereadBytes);
  nurseryBytes = std::max(std::min(wantedNurseryBytes, limit), minNurseryBytes);
  // Frequent at first, to catch short programs; then rare enough for long ones to finish.
  if (isStressed)
    nurseryBytes = std::min<size_t>(pauses * 16, 256 << 10) + lastRereadBytes / 4;
}

} // namespace kiln
