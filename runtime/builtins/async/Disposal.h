//===- Disposal.h - How a resource is disposed of -------------------------===//
#pragma once

#include "runtime/core/value/Result.h"

namespace kiln {

/// ECMA-262 #sec-getdisposemethod, for a value that is not nullish. Throws if there is none.
Result<Value> getDisposeMethod(Runtime &rt, Value resource, bool isAsync);

} // namespace kiln
