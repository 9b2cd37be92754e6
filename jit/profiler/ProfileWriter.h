//===- ProfileWriter.h - What --profile-out writes ------------------------===//
#pragma once

#include "codegen/tables/ExitFormat.h"
#include "runtime/core/vm/StackTrace.h"

namespace kiln {

struct Frame;

/// Also has every function start in baseline code, which is what gathers feedback.
void startSavedProfile(Runtime &rt);
void noteDeoptInProfile(CodePosition position, ExitReason reason);
void noteCapacityInProfile(const Code &newTarget, const Object *prototype, uint32_t capacity);
/// The frame is at the header of a loop, which has run so often.
void noteLoopInProfile(Frame &frame, uint64_t round);
/// Does nothing unless a profile was started.
void finishSavedProfile(Runtime &rt);

} // namespace kiln
