//===- ModuleGraph.h - The files that a build holds -----------------------===//
#pragma once

#include "frontend/Compile.h"

#include <filesystem>

namespace kiln {

struct ProgramFiles {
  /// The entry file comes first. Each image is named by its path from the nearest folder that holds
  /// them all, so that the build machine's paths stay out of the executable.
  std::vector<ImageBuffer> images;
  std::vector<std::filesystem::path> paths;
};

/// Compiles the entry file, and the modules that it imports by relative paths.
ProgramFiles compileProgram(const std::filesystem::path &entry, SourceKind kind);

} // namespace kiln
