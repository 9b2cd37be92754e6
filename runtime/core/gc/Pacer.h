//===- Pacer.h - When to collect, and for how long ------------------------===//
#pragma once

#include <chrono>
#include <cstddef>

namespace kiln {

struct RuntimeOptions;

/// How much marking one pause does: it goes on until it has done both.
struct MarkingBudget {
  /// As Tracer::work counts it.
  size_t work;
  std::chrono::nanoseconds time;
};

class Pacer {
public:
  using Clock = std::chrono::steady_clock;

  explicit Pacer(const RuntimeOptions &options);

  bool isYoungDue(size_t upcomingBytes) const { return youngBytes + upcomingBytes >= nurseryBytes; }
  /// Whether this young collection is not worth the search for garbage.
  bool expectsAllToSurvive() const;
  bool isFullDue(size_t upcomingBytes) const;
  /// Whether short pauses count for more than throughput.
  bool isHeapLarge() const;
  /// For a pause whose young collection took `youngWork`.
  MarkingBudget markingBudget(size_t youngWork, bool isUrgent) const;
  /// Whether there is enough to mark for another thread to be of use.
  bool marksConcurrently() const;
  /// Whether the heap has used up its room to grow.
  bool isMarkingBehind(size_t upcomingBytes) const;
  /// The size at which the heap is expected to stop growing.
  size_t targetBytes() const { return keptBytes + headroomBytes; }
  /// The free memory that is worth keeping from the system.
  size_t minSpareBytes() const { return headroomBytes / 4; }
  size_t spareBytes() const { return headroomBytes + headroomBytes / 2; }

  void noteExternalAllocation(size_t bytes);
  /// `rereadBytes` is what the collection read though it did not survive it: roots and old cells.
  void noteYoungCollection(size_t survivedBytes, size_t rereadBytes, bool keptAll);
  void noteMarkingStarted() { bytesBeforeMarking = oldBytes; }
  void noteMarkingDone();
  /// `oldBytes` is now just what a full collection kept. It has also had to read `outsideBytes`.
  void noteSweepingDone(size_t peakBytes, size_t outsideBytes);
  /// Ends a pause.
  void planNursery(bool isMarking);

  /// What has been allocated since the last pause, and the part of it outside the heap.
  size_t youngBytes = 0;
  size_t youngExternalBytes = 0;
  size_t oldBytes = 0;
  size_t nurseryBytes;
  /// Of the full collection that is under way.
  Clock::duration markingTime{};

private:
  size_t roomBytes() const;
  /// What was kept, less what was promoted during marking: about as much has died meanwhile.
  size_t liveBytes() const;
  /// The part of the headroom that is for what is promoted while marking goes on.
  size_t reserveBytes() const;

  bool isStressed;
  size_t minNurseryBytes;
  size_t maxNurseryBytes;
  size_t wantedNurseryBytes;
  size_t lastRereadBytes = 0;
  /// How much more may be kept unseen, since nearly all survived the last search.
  size_t trustedBytes = 0;
  /// After the last full collection.
  size_t keptBytes = 0;
  size_t headroomBytes;
  Clock::time_point cycleStart = Clock::now();
  /// Of the program's recent time.
  double markingShare = 0;
  size_t bytesBeforeMarking = 0;
  size_t growthWhileMarking = 0;
  size_t overshootBytes = 0;
  size_t externalBytes = 0;
  size_t pauses = 0;
  size_t pausesSinceFull = 0;
};

} // namespace kiln
