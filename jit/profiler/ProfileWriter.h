//===- ProfileWriter.h - What --profile-out writes ------------------------===//
#pragma once

#include "codegen/tables/ExitFormat.h"
#include "runtime/vm/StackTrace.h"

namespace kiln {

/// Also has every function start in baseline code, which is what gathers feedback.
void startSavedProfile(Runtime &rt);
void noteDeoptInProfile(CodePosition position, ExitReason reason);
/// Does nothing unless a profile was started.
void finishSavedProfile(Runtime &rt);

} // namespace kiln
