//===- StackTrace.h - Capturing and formatting the call stack -------------===//
#pragma once

#include "runtime/core/vm/Tiering.h"

#include <string>

namespace kiln {

/// Appends up to `limit` calls of all tiers, innermost first. The builtins unit is left out unless
/// `withBuiltins` is set.
void collectStack(Runtime &rt, size_t limit, std::vector<CodePosition> &positions,
                  bool withBuiltins = false);

/// Gives `object` a `stack` property, which is formatted when first read. See createError.
void captureStackTrace(Runtime &rt, Object *object, const Code *skipThrough = nullptr);

/// A line of a stack trace, without its `at`.
std::string formatCall(CodePosition position);

/// Where an error was made: `file:line`, the source line and a caret. Empty if it is not known.
std::string describeOrigin(Runtime &rt, Value error);
/// For a new error that is about some other place than the running code.
void setOrigin(Runtime &rt, Value error, std::string_view origin);

} // namespace kiln
