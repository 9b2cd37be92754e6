//===- InvariantHoisting.cpp - Moves pure computations out of loops -------===//
//
// Only what cannot fail is moved. Invariant checks and loads leave a loop through
// peeling and value numbering, since running one early could exit for nothing. But a load
// cannot fail if the same word was read before the loop, or its array was checked there.
//
//===----------------------------------------------------------------------===//

#include "codegen/ir/RuntimeAccess.h"
#include "codegen/passes/MemoryState.h"
#include "codegen/passes/Passes.h"

#include <map>
#include <ranges>

namespace kiln::ir {
namespace {

bool isWorthHoisting(const Node *node) {
  // A box often serves only exits, and a condition belongs with its branch.
  bool isCheapInPlace = node->rep == Rep::Tagged || node->rep == Rep::Bool;
  return (node->traits & ~traits::High) == traits::Pure && !isCheapInPlace &&
         node->writes == heaps::None;
}

/// Of an array's length or the pointer to its elements, which hold whatever the checks find.
bool isArrayLoad(const Node *node) {
  return node->is(Op::Load) && node->inputs.size() == 1 &&
         (node->heap == heapId(heaps::Length) || node->heap == heapId(heaps::Storage));
}

} // namespace

bool hoistInvariants(Graph &graph) {
  std::multimap<std::pair<const Node *, int64_t>, const Node *> arrayLoads;
  if (!graph.loops.empty())
    graph.forEachNode([&](const Node *node) {
      if (isArrayLoad(node))
        arrayLoads.emplace(std::pair(node->inputs[0], node->imm), node);
      const Node *header = node->is(Op::Guard) && node->inputs[0]->is(Op::IsDenseArray)
                               ? node->inputs[0]->inputs[0]
                               : nullptr;
      if (header != nullptr && header->is(Op::Load))
        for (int64_t offset : {offsets::kArrayLength, offsets::kArrayElements})
          arrayLoads.emplace(std::pair(header->inputs[0], offset), node);
    });
  bool changed = false;
  // Inner loops first, so that a node can leave several.
  for (const Loop &loop : std::views::reverse(graph.loops)) {
    Block *preheader = loop.header->predecessors[0];
    auto isInvariant = [&](const Node *input) {
      return input->block == nullptr || !loop.contains(input->block);
    };
    MemoryState written;
    for (const Block *block : loop.blocks)
      for (const Node *node : block->nodes)
        written.applyWrites(node, 1);
    auto isSafeLoad = [&](const Node *node) {
      if (!isArrayLoad(node) || written.seenBy(node) != 0)
        return false;
      auto [first, last] = arrayLoads.equal_range({node->inputs[0], node->imm});
      return std::any_of(first, last, [&](const auto &other) {
        return other.second->block->dominates(preheader);
      });
    };
    for (Block *block : loop.blocks) {
      std::erase_if(block->nodes, [&](Node *node) {
        if (!(isWorthHoisting(node) || isSafeLoad(node)) ||
            !std::ranges::all_of(node->inputs, isInvariant))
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
