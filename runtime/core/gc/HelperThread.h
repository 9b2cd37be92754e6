//===- HelperThread.h - A thread that works beside the program ------------===//
#pragma once

#include <cstddef>
#include <cstdint>
#include <pthread.h>
#include <sched.h>

namespace kiln {

/// It takes no signals, and is never joined: it may own nothing that must be put away at exit.
class HelperThread {
public:
  static bool hasOtherCore();
  /// Gives whether the thread runs. Only the first call tries to start it.
  bool start(size_t stackBytes, void *(*run)(void *), void *argument);
  bool isRunning() const { return state == State::Running; }
  /// Call this before waking the thread. Linux often wakes a thread on the core of the one that
  /// woke it, though another is idle, and the program would then wait for its helper.
  void keepOffThisCore();

private:
  enum class State : uint8_t { New, Running, Refused };

  State state = State::New;
  int avoidedCore = -1;
  pthread_t thread{};
  cpu_set_t allowedCores{};
};

} // namespace kiln
