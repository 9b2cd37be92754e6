//===- InvariantHoisting.cpp - Moves pure computations out of loops -------===//
//
// Only what cannot fail is moved. Invariant checks and loads leave a loop through
// peeling and value numbering, since running one early could exit for nothing.
//
//===----------------------------------------------------------------------===//

#include "codegen/passes/Passes.h"

#include <ranges>

namespace kiln::ir {
namespace {

bool isWorthHoisting(const Node *node) {
  // A box often serves only exits, and a condition belongs with its branch.
  bool isCheapInPlace = node->rep == Rep::Tagged || node->rep == Rep::Bool;
  return (node->traits & ~traits::High) == traits::Pure && !isCheapInPlace &&
         node->writes == heaps::None;
}

} // namespace

bool hoistInvariants(Graph &graph) {
  bool changed = false;
  // Inner loops first, so that a node can leave several.
  for (const Loop &loop : std::views::reverse(graph.loops)) {
    Block *preheader = loop.header->predecessors[0];
    auto isInvariant = [&](const Node *input) {
      return input->block == nullptr || !loop.contains(input->block);
    };
    for (Block *block : loop.blocks) {
      std::erase_if(block->nodes, [&](Node *node) {
        if (!isWorthHoisting(node) || !std::ranges::all_of(node->inputs, isInvariant))
          return false;
        node->block = preheader;
        preheader->nodes.insert(preheader->nodes.end() - 1, node);
        changed = true;
        return true;
      });
    }
  }
  return changed;
}

} // namespace kiln::ir
