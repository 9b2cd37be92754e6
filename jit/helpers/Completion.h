//===- Completion.h - Finishes an instruction whose call was inlined ------===//
#pragma once

#include "codegen/tables/ExitFormat.h"
#include "runtime/core/interpreter/Frame.h"

namespace kiln {

/// The result of an access to a proxy, given what its trap returned.
Result<Value> completeTrap(Runtime &rt, Completion completion, const Value *operands, Value answer);

/// Writes the results of the instruction at the frame's pc, and moves the pc on unless it throws.
Result<void> completeInstruction(Runtime &rt, Frame &frame, Completion completion,
                                 const Value *operands, Result<Value> outcome);

} // namespace kiln
