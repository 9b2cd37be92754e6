//===- Lower.h - From JavaScript's operations to the machine's ------------===//
#pragma once

#include "codegen/tables/ProgramTables.h"

namespace kiln::ir {

/// Leaves only the machine operations of Ops.def, with an ExitValues node for each state.
void lower(Graph &graph, ProgramTables &tables);

/// The first step of `lower`.
void lowerStates(Graph &graph, ProgramTables &tables);

} // namespace kiln::ir
