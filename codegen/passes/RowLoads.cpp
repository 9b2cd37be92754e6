//===- RowLoads.cpp - Lets a loop keep the rows of a table ----------------===//
//
// In `table[i][j] = 0`, the row might be the table itself, so each round would load it anew. But
// a store of a primitive seldom overwrites an object. If a loop's stores exit where they would,
// value numbering can keep the objects that it has loaded from arrays.
//
//===----------------------------------------------------------------------===//

#include "codegen/passes/MemoryState.h"
#include "codegen/passes/Passes.h"

namespace kiln::ir {
namespace {

bool loadsSameObject(const Node *node, const Loop &loop) {
  return node->is(Op::Load) && node->heap == heapId(heaps::Elements) &&
         node->predicted.is(types::AnyObject) &&
         std::ranges::none_of(node->inputs, [&](const Node *input) {
           return input->block != nullptr && loop.contains(input->block);
         });
}

bool storesPrimitive(const Node *node) {
  return node->is(Op::SetElement) && node->imm == static_cast<int64_t>(ElementPosition::InBounds) &&
         node->inputs[2]->predicted.is(types::Primitive);
}

} // namespace

bool protectRows(Graph &graph) {
  bool changed = false;
  for (const Loop &loop : graph.loops) {
    std::vector<Node *> stores;
    MemoryState writtenByOthers;
    bool gains = false;
    for (const Block *member : loop.blocks) {
      for (Node *node : member->nodes) {
        gains |= loadsSameObject(node, loop);
        if (storesPrimitive(node))
          stores.push_back(node);
        else
          writtenByOthers.applyWrites(node, 1);
      }
    }
    if (!gains || stores.empty() || writtenByOthers.lastWrite(heapId(heaps::Elements)) != 0)
      continue;
    // Those of the peeled round lie between its loads and the loop.
    for (Block *earlier : graph.blocks)
      for (Node *node : earlier->nodes)
        if (storesPrimitive(node) && std::ranges::count(stores, node->site, &Node::site) != 0)
          node->aux = kOverwritesNoObject;
    changed = true;
  }
  return changed;
}

} // namespace kiln::ir
