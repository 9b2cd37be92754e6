//===- PlainClone.h - structuredClone of nothing but plain data -----------===//
#pragma once

#include "runtime/core/value/Value.h"

namespace kiln {

/// Undefined unless `value` holds only primitives, dense arrays and plain objects.
Value clonePlainData(Runtime &rt, Value value);

} // namespace kiln
