//===- JitCompiler.h - Compiles functions from Facts, on a thread ---------===//
#pragma once

#include "analysis/facts/Facts.h"
#include "jit/tiering/CodeModule.h"
#include "runtime/object/InlineCache.h"

#include <atomic>
#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>

namespace kiln {

/// One compilation. The compiling thread reads nothing else that can change.
struct JitTask {
  ProgramImages images;
  /// By unit.
  std::vector<BuiltUnit> units;
  /// Variant 0 is the function to compile.
  Facts facts;
  /// kNone for a generic entry.
  uint32_t loopOffset = kNone;
  Code *code = nullptr;

  /// False if the function is too large, or the system gives no executable memory.
  bool succeeded = false;
  double milliseconds = 0;
  std::vector<uint8_t> tables;
  std::vector<uint64_t> cells;
  std::vector<Value> values;
  std::vector<PropertyCache> caches;
  /// The start of each function, then the end of the last.
  std::vector<const void *> addresses;
  /// The code holds its address, so it has one before it is made.
  alignas(CodeModule) std::byte module[sizeof(CodeModule)];
};

class JitCompiler {
public:
  /// Compiles at once if `mayWait` is set, or the system gives no thread.
  void submit(std::unique_ptr<JitTask> task, bool mayWait);
  bool hasFinished() const { return anyFinished.load(std::memory_order_relaxed); }
  std::deque<std::unique_ptr<JitTask>> takeFinished();

private:
  void work();
  void compile(std::unique_ptr<JitTask> task);

  bool hasThread = false;
  std::mutex mutex;
  std::condition_variable wakeUp;
  std::deque<std::unique_ptr<JitTask>> waiting;
  std::deque<std::unique_ptr<JitTask>> finished;
  std::atomic<bool> anyFinished = false;
};

} // namespace kiln
