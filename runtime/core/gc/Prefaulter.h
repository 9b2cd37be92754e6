//===- Prefaulter.h - Maps the heap's next pages on another thread --------===//
//
// The first touch of a huge page takes from a tenth of a millisecond to several, which
// a growing heap would otherwise spend on the program's thread.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "runtime/core/gc/HelperThread.h"

#include <array>
#include <atomic>
#include <chrono>

namespace kiln {

inline constexpr size_t kHugePageSize = 2 << 20;

/// It must never be destroyed. Where the system gives no thread, it does nothing.
class Prefaulter {
public:
  /// The heap, or a table of it.
  struct Region {
    void *start;
    size_t bytesPerHugePage;
  };

  /// Asks for the huge pages at the offsets [start, end), in place of any that are still to do.
  void request(size_t start, size_t end);
  /// Waits if the heap grows faster than pages are mapped. Several short waits then take the place
  /// of one for a whole page.
  void letCatchUp(std::chrono::steady_clock::time_point deadline);

  std::array<Region, 4> regions{};

private:
  [[noreturn]] void work();

  HelperThread thread;
  std::atomic<size_t> wantedStart = 0;
  std::atomic<size_t> wantedEnd = 0;
  std::atomic<size_t> mappedEnd = 0;
};

} // namespace kiln
