//===- Definitions.h - What the definitions of Helpers.def share ----------===//
//
// Each helper gives a runtime function a name that the linker can find and a signature of
// whole words. The semantics are the interpreter's.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "jit/code/Conversions.h"
#include "runtime/core/vm/Operations.h"

// Value and Result<Value> are single words, which is all that the C linkage needs of them.
#pragma clang diagnostic ignored "-Wreturn-type-c-linkage"

namespace kiln::helpers {

using Words = const Value *;

} // namespace kiln::helpers
