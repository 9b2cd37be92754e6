//===- Prefaulter.h - Maps the heap's next pages on another thread --------===//
//
// The first touch of a huge page takes from a tenth of a millisecond to several, which
// a growing heap would otherwise spend on the program's thread.
//
//===----------------------------------------------------------------------===//
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

namespace kiln {

inline constexpr size_t kHugePageSize = 2 << 20;

/// It must never be destroyed. Where the system gives no thread, it does nothing.
class Prefaulter {
public:
  /// Asks for the huge pages in [start, end), in place of any that are still to do.
  void request(uintptr_t start, uintptr_t end);

private:
  [[noreturn]] void work();

  std::atomic<uintptr_t> wantedStart = 0;
  std::atomic<uintptr_t> wantedEnd = 0;
  bool hasTriedThread = false;
};

} // namespace kiln
