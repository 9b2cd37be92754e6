//===- ConversionSinking.cpp - Boxes a value only where that is needed ----===//
//
// The builder boxes each result where it is computed, though often only a rare path, or the
// code after the loop, wants it so. This runs once states have stopped naming boxes.
//
// A counter that only the next round uses is stepped last, since exits need its old value.
//
//===----------------------------------------------------------------------===//

#include "codegen/passes/Passes.h"

#include <ranges>

namespace kiln::ir {
namespace {

bool isConversion(const Node *node) {
  return node->is(Op::BoxInt) || node->is(Op::BoxFloat) || node->is(Op::BoxBool) ||
         node->is(Op::CharString) || node->is(Op::SignExtend) || node->is(Op::ZeroExtend) ||
         node->is(Op::IntToFloat);
}

bool stepCountersLast(Graph &graph) {
  std::vector<uint32_t> useCounts(graph.nodeCount());
  graph.forEachNode([&](const Node *node) {
    for (const Node *user : {node, static_cast<const Node *>(node->state)})
      for (const Node *input : user != nullptr ? std::span(user->inputs) : std::span<Node *const>())
        ++useCounts[input->id];
  });
  bool changed = false;
  for (const Loop &loop : graph.loops) {
    Block *last = loop.header->predecessors.back();
    for (const Node *phi : loop.header->phis) {
      Node *step = phi->inputs.back();
      if (phi->inputs.size() != 2 || !(step->is(Op::Add) || step->is(Op::Sub)) ||
          step->inputs[0] != phi || !step->inputs[1]->isConstant() || useCounts[step->id] != 1)
        continue;
      std::erase(step->block->nodes, step);
      step->block = last;
      last->nodes.insert(last->nodes.end() - 1, step);
      changed = true;
    }
  }
  return changed;
}

} // namespace

bool sinkConversions(Graph &graph) {
  // By node: the lowest block that dominates all its uses.
  std::vector<Block *> wanted(graph.nodeCount());
  auto noteUses = [&](std::span<Node *const> values, Block *user) {
    for (const Node *value : values) {
      Block *&lowest = wanted[value->id];
      if (lowest == nullptr)
        lowest = user;
      while (isConversion(value) && !lowest->dominates(user))
        lowest = lowest->dominator;
    }
  };
  for (const Block *block : graph.blocks)
    for (const Node *phi : block->phis)
      for (size_t i = 0; i < phi->inputs.size(); ++i)
        noteUses({&phi->inputs[i], 1}, block->predecessors[i]);

  bool changed = false;
  for (Block *block : std::views::reverse(graph.blocks)) {
    for (Node *node : std::views::reverse(block->nodes)) {
      Block *home = isConversion(node) && wanted[node->id] != nullptr ? wanted[node->id] : block;
      while (home->loop != nullptr && !home->loop->contains(block))
        home = home->dominator;
      if (home != block) {
        node->block = home;
        home->nodes.insert(home->nodes.begin(), node);
        changed = true;
      }
      noteUses(node->inputs, home);
      if (node->state != nullptr)
        noteUses(node->state->inputs, home);
    }
    std::erase_if(block->nodes, [&](const Node *node) { return node->block != block; });
  }
  return stepCountersLast(graph) || changed;
}

} // namespace kiln::ir
