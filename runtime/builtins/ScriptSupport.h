//===- ScriptSupport.h - Intrinsics that the builtins implement -----------===//
#pragma once

#include "frontend/bytecode/Instruction.h"
#include "runtime/value/Result.h"

namespace kiln {

/// The operations of Intrinsics.def that concern promises, disposal, typed arrays and collections.
Result<Value> callBuiltinIntrinsic(Runtime &rt, Intrinsic intrinsic, const Value *args);

} // namespace kiln
