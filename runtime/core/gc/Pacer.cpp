//===- Pacer.cpp - When to collect, and for how long ----------------------===//

#include "runtime/core/gc/Pacer.h"

#include "runtime/core/state/RuntimeOptions.h"

#include <algorithm>
#include <utility>

namespace kiln {
namespace {

using namespace std::chrono_literals;

constexpr size_t kMebibyte = 1 << 20;
constexpr size_t kDefaultMinNursery = 1 * kMebibyte;
constexpr size_t kDefaultMaxNursery = 32 * kMebibyte;
constexpr size_t kMinHeadroom = 6 * kMebibyte;
/// Below this, even marking all of the heap is a short pause, so only throughput counts.
constexpr size_t kLargeHeapBytes = 24 * kMebibyte;
/// In a large heap a young collection must stay short though everything survives.
constexpr size_t kLargeHeapNursery = 2 * kMebibyte;
constexpr auto kSmallHeapMarkingTime = 4ms;
constexpr auto kMarkingTimePerMebibyte = 350us;

size_t megabytesOr(uint32_t megabytes, size_t fallback) {
  return megabytes != 0 ? megabytes * kMebibyte : fallback;
}

/// How far the heap may outgrow what a full collection kept. Marking costs about live / headroom
/// for each byte that is promoted, so a program gets more the more of its time that has taken.
size_t headroomFor(size_t liveBytes, double markingShare) {
  constexpr double kNegligibleShare = 0.04;
  size_t lean = std::max(kMinHeadroom, std::min(liveBytes * 3 / 4, 8 * kMebibyte + liveBytes / 2));
  size_t ample =
      std::max({2 * kMinHeadroom, std::min(2 * liveBytes, 32 * kMebibyte + liveBytes / 2),
                std::min(liveBytes, 256 * kMebibyte), lean});
  double need = std::clamp(markingShare / kNegligibleShare - 1, 0.0, 1.0);
  return lean + static_cast<size_t>(need * static_cast<double>(ample - lean));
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
  size_t target = keptBytes + headroomBytes;
  return target - std::min(target, oldBytes + externalBytes);
}

bool Pacer::isHeapLarge() const { return keptBytes >= kLargeHeapBytes; }

bool Pacer::expectsAllToSurvive() const {
  return isStressed ? pauses % 7 == 3 : youngBytes < trustedBytes;
}

bool Pacer::isFullDue() const {
  if (isStressed && pausesSinceFull > 4 + 2 * oldBytes / (nurseryBytes + 1024))
    return true;
  // The rest of the room is for what is promoted while marking goes on.
  return roomBytes() < headroomBytes / 3;
}

MarkingBudget Pacer::markingBudget(size_t youngWork) const {
  // Marking ends because it outruns promotion.
  size_t work = 4 * youngWork + 256;
  if (isStressed)
    return {work, {}};
  if (!isHeapLarge())
    return {work, kSmallHeapMarkingTime};
  return {work, kMarkingTimePerMebibyte * std::max<size_t>(youngBytes / kMebibyte, 1)};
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

void Pacer::noteSweepingDone() {
  externalBytes = 0;
  keptBytes = oldBytes;
  Clock::time_point now = Clock::now();
  std::chrono::duration<double> cycle = now - std::exchange(cycleStart, now);
  headroomBytes = headroomFor(keptBytes, std::exchange(markingTime, {}) / cycle);
  pausesSinceFull = 0;
}

void Pacer::planNursery(bool isMarking) {
  youngBytes = youngExternalBytes = 0;
  ++pauses;
  ++pausesSinceFull;
  // Both generations share the headroom, so a large nursery does not raise the peak.
  size_t limit = isMarking ? 0 : roomBytes();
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
