//===- Loop.h - The poll phase of the event loop, on libuv ----------------===//
//
// libuv's callbacks only queue completions. Program code runs after libuv has returned, so
// an exception never has to pass through it.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "runtime/node/bindings/Binding.h"

#include <functional>
#include <uv.h>

namespace kiln {

/// Made on the first call.
uv_loop_t *eventLoop(Runtime &rt);

/// Keeps a value alive until it is released, under a number that is never used again.
int32_t retainValue(Runtime &rt, Value value);
/// Undefined once it is released.
Value retainedValue(Runtime &rt, int32_t id);
void releaseValue(Runtime &rt, int32_t id);

/// Node's name for each request, handle and timer that keeps the program running.
Array *listActiveResources(Runtime &rt);

using Completion = std::function<Result<void>(Runtime &)>;
void queueCompletion(Completion completion);

/// A handle of libuv, and the function that hears of its events.
struct Watcher {
  /// The caller initializes `handle` next.
  static Watcher &create(Runtime &rt, Value callback);
  template <typename Handle> static Watcher &of(Handle *handle) {
    return *reinterpret_cast<Watcher *>(handle);
  }
  void close(Runtime &rt);
  /// Queues a call of the callback, which is dropped if the watcher is closed first.
  void notify(int64_t first, int64_t second = 0, const char *text = "") const;

  uv_any_handle handle;
  int32_t id;
};

/// Null if it is closed.
Watcher *findWatcher(int32_t id);

} // namespace kiln
