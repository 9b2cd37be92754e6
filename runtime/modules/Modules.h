//===- Modules.h - Loading and running ES modules -------------------------===//
#pragma once

#include "runtime/core/state/Code.h"

namespace kiln {

/// Loads and links the graph of the entry module `unit`, and queues its evaluation.
Result<Value> runModule(Runtime &rt, Unit &unit);

/// Whether `unit` is a module that waits for a top-level await.
bool isStillAwaiting(const Unit &unit);

} // namespace kiln
