//===- Liveness.h - What the register allocator knows of a graph ----------===//
#pragma once

#include "codegen/ir/Graph.h"
#include "frontend/bytecode/ControlFlow.h"

namespace kiln::x64 {

using ir::Block;
using ir::Node;
using ir::Op;
using ir::Rep;

class Liveness {
public:
  explicit Liveness(const ir::Graph &graph);

  /// The hot blocks in reverse postorder, then the cold ones.
  const std::vector<const Block *> &order() const { return blockOrder; }
  bool isCold(const Block *block) const { return coldBlocks[block->id]; }
  /// A condition that its one user tests in place, and that has no register.
  bool isFused(const Node *node) const { return facts[node->id].isFused; }
  /// A hot call that keeps only the callee-saved registers.
  bool clobbersRegisters(const Node *node) const;
  bool crossesCall(const Node *value) const { return facts[value->id].crossesCall; }
  bool isUsed(const Node *value) const { return facts[value->id].isUsed; }
  /// Not counting the block's own phis.
  bool isLiveIn(const Node *value, const Block *block) const {
    return liveIn[block->id].contains(facts[value->id].index);
  }
  /// The values whose last use in its block is this node.
  const std::vector<const Node *> &dyingAt(const Node *node) const { return facts[node->id].dying; }
  /// How far it is from `node` to where the value must next be in a register.
  uint32_t distanceToUse(const Node *value, const Node *node) const;
  /// The values from outside that hot code of the loop computes with, and whether that code calls.
  std::pair<std::vector<const Node *>, bool> needsOfLoop(const ir::Loop &loop) const;
  /// A phi that the value flows into, or null.
  const Node *phiOf(const Node *value) const { return facts[value->id].phi; }

  /// Visits the inputs that need a place, looking through fused ones.
  template <typename Visit> void forEachInput(const Node *node, Visit &&visit) const {
    for (const Node *input : node->inputs) {
      if (isFused(input))
        forEachInput(input, visit);
      else if (!input->has(ir::traits::Floating))
        visit(input);
    }
  }

private:
  struct ValueFacts {
    uint32_t index = 0;
    uint32_t position = 0;
    uint32_t useCount = 0;
    bool isFused = false;
    bool isUsed = false;
    bool crossesCall = false;
    const Node *phi = nullptr;
    std::vector<uint32_t> hotUses;
    std::vector<const Node *> dying;
  };

  void findColdBlocks();
  void findFusedConditions();
  void numberNodes();
  /// Walks the block backwards. Gives whether its live-in set grew.
  bool updateBlock(const Block *block, bool records);

  const ir::Graph &graph;
  std::vector<ValueFacts> facts;
  std::vector<const Node *> values;
  std::vector<bool> coldBlocks;
  std::vector<const Block *> blockOrder;
  std::vector<RegisterSet> liveIn;
};

} // namespace kiln::x64
