//===- Error.h - The errors that builtins make out of other errors --------===//
#pragma once

#include "runtime/builtins/Builtin.h"

namespace kiln {

Object *createAggregateError(Runtime &rt, Array *errors, std::string_view message);
/// What disposal throws when `error` comes on top of `suppressed`.
Object *createSuppressedError(Runtime &rt, Value error, Value suppressed);

Result<String *> errorToString(Runtime &rt, This self);

} // namespace kiln
