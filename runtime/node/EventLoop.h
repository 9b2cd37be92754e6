//===- EventLoop.h - What runs after the main file ------------------------===//
#pragma once

#include "runtime/builtins/Builtin.h"

namespace kiln {

/// process.nextTick
void enqueueTick(Runtime &rt, Value callback, CallArgs args);

/// Calls one callback of a timer, and then whatever that has queued.
Result<void> runTask(Runtime &rt, Value callback, Value receiver, std::span<const Value> args);

Result<Object *> globalSetTimeout(Runtime &rt, CallArgs args);
void globalClearTimer(Runtime &rt, Value timer);
/// `time` is as millisecondsSinceStart gives it, and may be infinite.
void sleepUntil(double time);

/// Whether a timer or an immediate keeps the program running.
bool hasPendingTimers(Runtime &rt);
/// Waits for the earliest timer unless there are immediates, and runs all that are due.
Result<void> runTimers(Runtime &rt);

} // namespace kiln
