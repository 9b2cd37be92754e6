//===- EraseTypes.h - From TypeScript to JavaScript -----------------------===//
#pragma once

#include "frontend/Compile.h"

namespace kiln {

struct ErasedSource {
  std::string text;
  /// Of the kind Unsupported for syntax that means something at run time, such as an enum.
  std::optional<Diagnostic> error;
};

/// Puts spaces in place of the types, so that all else keeps its line and column. `stackLimit` is
/// the lowest stack address to use.
ErasedSource eraseTypes(std::string_view source, std::string_view fileName, uintptr_t stackLimit);

} // namespace kiln
