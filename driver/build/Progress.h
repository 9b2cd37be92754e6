//===- Progress.h - A status line for long builds -------------------------===//
#pragma once

#include <chrono>
#include <cstdio>
#include <unistd.h>

namespace kiln {

/// Shows nothing unless standard error is a terminal and the build has taken a while.
class Progress {
public:
  Progress() = default;
  Progress(const Progress &) = delete;
  Progress &operator=(const Progress &) = delete;
  ~Progress() { clear(); }

  double seconds() const { return std::chrono::duration<double>(Clock::now() - start).count(); }

  void show(const char *stage, double share) {
    if (seconds() < kPatience || isatty(STDERR_FILENO) == 0)
      return;
    std::fprintf(stderr, "\r\033[K%s %.0f%%", stage, share * 100);
    isShown = true;
  }
  void clear() {
    if (isShown)
      std::fputs("\r\033[K", stderr);
    isShown = false;
  }

private:
  using Clock = std::chrono::steady_clock;
  static constexpr double kPatience = 0.5;

  Clock::time_point start = Clock::now();
  bool isShown = false;
};

} // namespace kiln
