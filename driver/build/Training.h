//===- Training.h - The profiles of a build, saved or from a run ----------===//
#pragma once

#include "driver/cli/CommandLine.h"
#include "driver/graph/ModuleGraph.h"

namespace kiln {

struct Training {
  /// Nothing if no profile describes any of the program.
  std::optional<Facts> facts;
  /// The text that the runs evaluated, and that was hot. Its units follow those of the files.
  std::vector<ImageBuffer> evalImages;
  std::vector<std::string> evalKeys;
};

/// Reads the command's profiles, and runs the program if it asks for that.
Training learnFromRuns(const BuildCommand &command, const ModuleGraph &graph);

} // namespace kiln
