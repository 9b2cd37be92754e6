//===- Conditions.h - What guards and branches prove ----------------------===//
#pragma once

#include "codegen/ir/Graph.h"

namespace kiln::ir {

/// Calls `visit(condition, holds)` for a condition and for each part whose outcome follows.
template <typename Visit> void forEachImplied(Node *condition, bool holds, Visit &&visit) {
  condition = condition->resolved();
  visit(condition, holds);
  if (condition->is(Op::Not)) {
    forEachImplied(condition->inputs[0], !holds, visit);
  } else if (condition->is(holds ? Op::And : Op::Or)) {
    forEachImplied(condition->inputs[0], holds, visit);
    forEachImplied(condition->inputs[1], holds, visit);
  }
}

/// The same for the branch that leads to a block, if one does.
template <typename Visit> void forEachImpliedOnEntry(const Block *block, Visit &&visit) {
  if (block->predecessors.size() != 1)
    return;
  const Block *before = block->predecessors[0];
  if (before->terminator()->is(Op::Branch))
    forEachImplied(before->terminator()->inputs[0], before->successors[0] == block, visit);
}

} // namespace kiln::ir
