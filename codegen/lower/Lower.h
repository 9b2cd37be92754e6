//===- Lower.h - From JavaScript's operations to the machine's ------------===//
#pragma once

#include "codegen/ir/ProgramTables.h"

namespace kiln::ir {

/// Every cell lies above the small constants and below the numbers.
inline constexpr uint64_t kLowestCell = 0x20;

/// Leaves only the machine operations of Ops.def, with an ExitValues node for each state.
void lower(Graph &graph, ProgramTables &tables);

/// The first step of `lower`.
void lowerStates(Graph &graph, ProgramTables &tables);
/// The next.
void placeProbes(Graph &graph);
/// And its last.
void narrowOperations(Graph &graph);

/// Whether it is a Word32 whose instruction clears the upper half of the register.
inline bool extendsByZeroForNothing(const Node *value) {
  constexpr Op kOps[] = {Op::Add, Op::Sub, Op::Mul, Op::And, Op::Or,
                         Op::Xor, Op::Shl, Op::Shr, Op::Sar};
  return value->rep == Rep::Word32 && std::ranges::count(kOps, value->op) != 0;
}

} // namespace kiln::ir
