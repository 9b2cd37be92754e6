//===- CompileThread.h - Runs compilations beside the program -------------===//
#pragma once

#include "runtime/core/gc/HelperThread.h"

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>

namespace kiln {

class CompileThread {
public:
  struct Job {
    /// On the thread. It reads nothing that the program can change.
    std::function<void()> compile;
    /// On the program's thread, afterwards.
    std::function<void()> install;
  };
  /// A quick job goes before all long ones.
  enum class Length : uint8_t { Quick, Long };

  /// With `isSynchronous`, or if the system gives no thread, the program's thread compiles.
  explicit CompileThread(bool isSynchronous) : isSynchronous(isSynchronous) {}

  void submit(Job job, Length length);
  /// Whether another long job would wait for so long that it is better submitted later.
  bool isBusy() const;
  void installFinished() {
    if (anyFinished.load(std::memory_order_relaxed))
      installAll();
  }
  /// Waits for every job, and installs it.
  void finishAll();

private:
  [[noreturn]] void work();
  void installAll();

  bool isSynchronous;
  HelperThread thread;
  /// Submitted, and not yet installed.
  size_t pendingJobs = 0;
  mutable std::mutex mutex;
  std::condition_variable wakeUp;
  std::deque<Job> quickJobs;
  std::deque<Job> longJobs;
  std::deque<Job> finished;
  std::atomic<bool> anyFinished = false;
};

} // namespace kiln
