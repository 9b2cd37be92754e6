//===- Upcalls.h - What Node's API asks of runtime/modules/ ---------------===//
#pragma once

#include "runtime/core/value/Result.h"

namespace kiln {

/// `require.main`.
Value mainCommonJsModule();
/// The exports of the `module` builtin.
Result<Value> createModuleBuiltin(Runtime &rt);

} // namespace kiln
