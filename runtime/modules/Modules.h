//===- Modules.h - Loading and running ES modules -------------------------===//
#pragma once

#include "runtime/vm/Code.h"

namespace kiln {

/// Loads and links the graph of the entry module `unit`, and queues its evaluation.
Result<Value> runModule(Runtime &rt, Unit &unit);

/// Whether `unit` is a module that waits for a top-level await.
bool isStillAwaiting(const Unit &unit);

/// `import(specifier, options)` in `referrer`. Gives a promise.
Result<Value> importModule(Runtime &rt, Unit &referrer, Value specifier, Value options);
Result<Value> importMeta(Runtime &rt, Unit &unit);
/// Copies the unit variable `slot` to the variables of other modules that import it.
void publishExport(Unit &unit, uint32_t slot);

} // namespace kiln
