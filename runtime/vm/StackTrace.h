//===- StackTrace.h - Capturing and formatting the call stack -------------===//
#pragma once

#include "runtime/vm/Tiering.h"

namespace kiln {

/// Appends up to `limit` calls of all tiers, innermost first. The builtins unit is left out unless
/// `withBuiltins` is set.
void collectStack(Runtime &rt, size_t limit, std::vector<CodePosition> &positions,
                  bool withBuiltins = false);

/// Gives `object` a `stack` property, which is formatted when first read. See createError.
void captureStackTrace(Runtime &rt, Object *object, const Code *skipThrough = nullptr);

} // namespace kiln
