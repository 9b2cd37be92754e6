//===- DeadStores.cpp - Drops a store that the same block overwrites ------===//
//
// Only where nothing could see the first value. An unrolled loop that updates a captured
// variable is full of these.
//
//===----------------------------------------------------------------------===//

#include "codegen/passes/Passes.h"

namespace kiln::ir {
namespace {

bool maySee(const Node *node, const Node *store) {
  if (node->is(Op::Load) && node->reads == heaps::Own)
    return node->heap == store->heap || node->heap == kAnyHeap;
  return node->reads != heaps::None || node->has(traits::Fixed | traits::Check | traits::Effect);
}

} // namespace

bool dropDeadStores(Graph &graph) {
  bool changed = false;
  std::vector<Node *> unseen;
  for (Block *block : graph.blocks) {
    unseen.clear();
    for (Node *node : block->nodes) {
      if (!node->isStoreInCell() || node->heap == kAnyHeap) {
        std::erase_if(unseen, [&](const Node *store) { return maySee(node, store); });
        continue;
      }
      auto earlier = std::ranges::find_if(unseen, [&](const Node *store) {
        return store->inputs[0] == node->inputs[0] && store->imm == node->imm &&
               store->aux == node->aux;
      });
      if (earlier == unseen.end()) {
        unseen.push_back(node);
        continue;
      }
      std::exchange(*earlier, node)->replacement = graph.constant(Rep::Void, 0);
      changed = true;
    }
  }
  return changed;
}

} // namespace kiln::ir
