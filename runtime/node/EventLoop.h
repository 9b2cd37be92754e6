//===- EventLoop.h - What runs after the main file ------------------------===//
#pragma once

#include "runtime/builtins/Builtin.h"

namespace kiln {

/// The poll phase. A program has none until it starts asynchronous input or output.
struct Poller {
  /// Whether some request or handle keeps the program running.
  bool (*isBusy)();
  /// Waits for events, until `deadline` at most, and runs their tasks.
  Result<void> (*poll)(Runtime &rt, double deadline);
};

/// Runs what is left to do after the main file, and gives the exit code.
Result<int> finishProgram(Runtime &rt);
/// After an uncaught exception: 1, unless a listener of 'exit' has chosen another.
int exitCodeOfFailure();

/// process.nextTick
void enqueueTick(Runtime &rt, Value callback, CallArgs args);

/// Calls one callback of the loop, and then whatever that has queued.
Result<void> runTask(Runtime &rt, Value callback, Value receiver, std::span<const Value> args);

Result<Object *> globalSetTimeout(Runtime &rt, CallArgs args);
void globalClearTimer(Runtime &rt, Value timer);
/// Times are as millisecondsSinceStart gives them, and may be infinite.
void sleepUntil(double time);

/// Whether a timer or an immediate keeps the program running.
bool hasPendingTimers(Runtime &rt);
/// Appends "Timeout" or "Immediate" for each of those.
void listPendingTimers(Runtime &rt, Array *names);
/// When the next timer or immediate is due.
double nextTimerDeadline(Runtime &rt);
Result<void> runDueTimers(Runtime &rt);
Result<void> runImmediates(Runtime &rt);

} // namespace kiln
