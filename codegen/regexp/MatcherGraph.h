//===- MatcherGraph.h - A regular expression as machine operations --------===//
#pragma once

#include "codegen/ir/Graph.h"
#include "runtime/regexp/NativeMatcher.h"

#include <memory>

namespace kiln::regexp {

struct MatcherGraph {
  /// A NativeMatcher::Function, ready for a back end. Null if the program is too large.
  std::unique_ptr<ir::Graph> graph;
  /// What NativeMatcher::tables must hold.
  std::vector<uint8_t> tables;
};

MatcherGraph buildMatcherGraph(const Program &program, MatcherKind kind);

} // namespace kiln::regexp
