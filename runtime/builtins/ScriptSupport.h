//===- ScriptSupport.h - Intrinsics that the builtins implement -----------===//
#pragma once

#include "frontend/bytecode/Instruction.h"
#include "runtime/value/Result.h"

namespace kiln {

/// Any operation of Intrinsics.def from IsIterable on, but for GetIterator and
/// RequireIteratorResult.
Result<Value> callBuiltinIntrinsic(Runtime &rt, Intrinsic intrinsic, const Value *args);

} // namespace kiln
