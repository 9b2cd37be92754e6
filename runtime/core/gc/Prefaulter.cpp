//===- Prefaulter.cpp - Maps the heap's next pages on another thread ------===//

#include "runtime/core/gc/Prefaulter.h"

#include <algorithm>
#include <thread>

namespace kiln {
namespace {

/// This changes no byte, so the program may already be using the pages. MADV_POPULATE_WRITE would
/// hold a lock that the program needs for `mmap` and `brk`.
void touchPages(char *start, size_t bytes) {
  constexpr size_t kPageSize = 4096;
  for (size_t offset = 0; offset < bytes + kPageSize; offset += kPageSize)
    asm volatile("lock orb $0, %0" : "+m"(start[std::min(offset, bytes - 1)]));
}

} // namespace

void Prefaulter::request(size_t start, size_t end) {
  constexpr size_t kStackBytes = 128 << 10;
  thread.start(
      kStackBytes, [](void *self) -> void * { static_cast<Prefaulter *>(self)->work(); }, this);
  thread.keepOffThisCore();
  wantedStart = start;
  wantedEnd = end;
  wantedEnd.notify_one();
}

void Prefaulter::letCatchUp(std::chrono::steady_clock::time_point deadline) {
  constexpr size_t kMinLead = 3 * kHugePageSize;
  if (thread.isRunning() && mappedEnd < std::min<size_t>(wantedStart + kMinLead, wantedEnd))
    std::this_thread::sleep_until(deadline);
}

void Prefaulter::work() {

  for (size_t next = 0;;) {
    size_t end = wantedEnd;
    next = std::max<size_t>(next, wantedStart);
    if (next >= end) {
      wantedEnd.wait(end);
      continue;
    }
    for (auto [start, bytes] : regions)
      touchPages(static_cast<char *>(start) + next / kHugePageSize * bytes, bytes);
    next += kHugePageSize;
    mappedEnd = next;
  }
}

} // namespace kiln
