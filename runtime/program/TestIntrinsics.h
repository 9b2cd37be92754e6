//===- TestIntrinsics.h - What tests may ask about the engine's insides ---===//
#pragma once

#include "runtime/core/object/Object.h"

namespace kiln {

/// Defines `$kiln`, for --test-intrinsics.
void defineTestIntrinsics(Runtime &rt, Object *global);

} // namespace kiln
