//===- Liveness.h - What the register allocator knows of a graph ----------===//
#pragma once

#include "codegen/lower/Lower.h"
#include "frontend/bytecode/ControlFlow.h"

namespace kiln::x64 {

using ir::Block;
using ir::Node;
using ir::Op;
using ir::Rep;

/// The upper half of a Word32's register is undefined, so narrowing a value needs no other place.
/// Nor does widening one whose instruction has cleared that half.
inline const Node *underlying(const Node *value) {
  bool isSame = value->is(Op::ToWord32) ||
                (value->is(Op::ZeroExtend) && ir::extendsByZeroForNothing(value->inputs[0]));
  return isSame ? underlying(value->inputs[0]) : value;
}

/// No instruction can hold it, so it is worth a register.
inline bool isWideConstant(const Node *value) {
  return value->isConstant() &&
         (value->rep == Rep::Float || value->imm != static_cast<int32_t>(value->imm));
}

class Liveness {
public:
  explicit Liveness(const ir::Graph &graph);

  /// The hot blocks, with those of each loop together; then the cold ones.
  const std::vector<const Block *> &order() const { return blockOrder; }
  bool isCold(const Block *block) const { return coldBlocks[block->id]; }
  /// A node that its user computes in place, and that has no register.
  bool isFused(const Node *node) const { return facts[node->id].isFused; }
  /// A hot call that keeps only the callee-saved registers.
  bool clobbersRegisters(const Node *node) const;
  bool crossesCall(const Node *value) const { return facts[value->id].crossesCall; }
  bool isUsed(const Node *value) const { return facts[value->id].isUsed; }
  /// Not counting the block's own phis. A constant is live where it is about to be used.
  bool isLiveIn(const Node *value, const Block *block) const {
    if (value->isConstant())
      return isUsedSoon(value, block);
    return facts[value->id].index != kNone && liveIn[block->id].contains(facts[value->id].index);
  }
  /// The values whose last use in its block is this node.
  const std::vector<const Node *> &dyingAt(const Node *node) const { return facts[node->id].dying; }
  /// How far it is from `node` to where the value must next be in a register.
  uint32_t distanceToUse(const Node *value, const Node *node) const;
  /// The same, not counting the node itself nor the next round of a loop.
  uint32_t distanceToNextUse(const Node *value, const Node *node) const;
  /// The values from outside that hot code of the loop computes with, the most used first, and
  /// whether that code calls.
  std::pair<std::vector<const Node *>, bool> needsOfLoop(const ir::Loop &loop) const;
  /// A phi that the value flows into, or null.
  const Node *phiOf(const Node *value) const { return facts[value->id].phi; }

  /// Visits the inputs that need a place and the wide constants, looking through fused inputs.
  template <typename Visit> void forEachOperand(const Node *node, Visit &&visit) const {
    for (const Node *input : node->inputs) {
      if (isFused(input))
        forEachOperand(input, visit);
      else if (!input->has(ir::traits::Floating) || isWideConstant(input))
        visit(input);
    }
  }

private:
  struct ValueFacts {
    /// In the live sets; kNone for a value that only its own block uses.
    uint32_t index = kNone;
    uint32_t position = 0;
    uint32_t useCount = 0;
    bool isFused = false;
    bool isUsed = false;
    bool crossesCall = false;
    /// While its block is recorded: how many calls follow its last use there, or kNone.
    uint32_t callsAfter = kNone;
    const Node *phi = nullptr;
    std::vector<uint32_t> hotUses;
    std::vector<const Node *> dying;
  };

  void findColdBlocks();
  void orderHotBlocks(std::span<Block *const> blocks, const ir::Loop *loop);
  void numberValues();
  void findLiveIn();
  /// These two walk a block backwards. The first gives whether its live-in set grew.
  bool updateBlock(const Block *block);
  void recordBlock(const Block *block);
  RegisterSet liveOut(const Block *block) const;
  template <typename Visit> void forEachInput(const Node *node, Visit &&visit) const {
    forEachOperand(node, [&](const Node *input) {
      if (!input->isConstant())
        visit(input);
    });
  }
  /// By hot code: in the block's loop, or else not far ahead.
  bool isUsedSoon(const Node *constant, const Block *block) const;
  std::pair<uint32_t, uint32_t> positionsOf(const ir::Loop &loop) const;
  template <typename Visit> void forEachUse(const Node *node, Visit &&visit) const {
    forEachInput(node, visit);
    if (node->state != nullptr)
      forEachInput(node->state, visit);
  }

  // Fusion.cpp
  void findFusedNodes();
  void fuseOperands(const Node *node, const Block *block, uint32_t lastWrite);

  const ir::Graph &graph;
  std::vector<ValueFacts> facts;
  std::vector<const Node *> values;
  std::vector<bool> coldBlocks;
  std::vector<const Block *> blockOrder;
  std::vector<RegisterSet> liveIn;
};

} // namespace kiln::x64
