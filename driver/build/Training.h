//===- Training.h - The profiles of a build, saved or from a run ----------===//
#pragma once

#include "driver/cli/CommandLine.h"
#include "driver/graph/ModuleGraph.h"

namespace kiln {

/// Reads the command's profiles, and runs the program if it asks for that. Nothing if no profile
/// describes any of the program.
std::optional<Facts> profiledFacts(const BuildCommand &command, const ModuleGraph &graph,
                                   const ProgramImages &images);

} // namespace kiln
