//===- Passes.h - The optimizer's passes ----------------------------------===//
//
// Each takes a graph whose control flow is analysed, and returns whether it changed
// anything. Its own file says what it does; Pipeline.cpp gives the order.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "codegen/ir/Graph.h"

#include <functional>
#include <string_view>

namespace kiln::ir {

// Pipeline.cpp declares the passes that only it runs.
bool simplifyPhis(Graph &graph);
bool eliminateDeadCode(Graph &graph);
bool mergeBlocks(Graph &graph);
bool numberValues(Graph &graph);
/// Only once jumps have no states.
bool threadJumps(Graph &graph);
/// Only once states are lowered.
bool sinkConversions(Graph &graph);

/// A counter below this in magnitude can take any round's steps with no check.
inline constexpr int64_t kCounterBound = kMaxExactInteger / 2;

struct PipelineOptions {
  /// A pass that is left out, by its name in the pipeline.
  std::string skippedPass;
  /// Verifies the graph after each pass, and aborts on a fault.
  bool verifies = false;
  /// The code checks each type and range that the passes believe.
  bool checksBeliefs = false;
};

void optimize(Graph &graph, const PipelineOptions &options);

/// Aborts with the name of the stage if the graph is broken.
void verifyAfter(std::string_view stage, const Graph &graph, bool isLowered);

} // namespace kiln::ir
