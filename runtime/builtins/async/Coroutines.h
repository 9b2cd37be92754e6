//===- Coroutines.h - Running async functions and async generators --------===//
#pragma once

#include "runtime/builtins/Builtin.h"

namespace kiln {

/// The Await, AsyncResolve and AsyncReject intrinsics.
Result<Value> awaitValue(Runtime &rt, Value coroutine, Value value);
Value completeAsyncFunction(Runtime &rt, Value coroutine, Result<Value> outcome);

/// Continues a coroutine with the outcome that it waited for.
Result<void> resumeAfterAwait(Runtime &rt, Cell *coroutine, ResumeMode mode, Value value);

/// The GetAsyncIterator intrinsic.
Result<Value> getAsyncIterator(Runtime &rt, Value iterable);
/// CreateAsyncFromSyncIterator.
Result<Value> wrapSyncIterator(Runtime &rt, Object *iterator);

} // namespace kiln
