//===- Test262Host.h - What test262 expects of its host -------------------===//
#pragma once

#include "runtime/core/value/Value.h"

namespace kiln {

/// Defines `print` and `$262` on the running realm's global object.
void defineTest262Host(Runtime &rt, Object *global);

} // namespace kiln
