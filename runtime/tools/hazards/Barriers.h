//===- Barriers.h - Find stores into cells that skip the write barrier ----===//
#pragma once

#include "runtime/tools/hazards/Evidence.h"

#include <clang/AST/Decl.h>

namespace kiln::hazards {

/// Checks the stores of `function`, and notes what its callers need to know of it.
void checkBarriers(const clang::FunctionDecl &function, Evidence &evidence);

} // namespace kiln::hazards
