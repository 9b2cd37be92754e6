//===- Liveness.cpp - What the register allocator knows of a graph --------===//

#include "jit/x64/Liveness.h"

#include <ranges>

namespace kiln::x64 {
namespace {

constexpr uint32_t kFarAway = 1 << 24;

bool isCondition(const Node *node) {
  return node->rep == Rep::Bool &&
         (node->is(Op::Equal) || node->is(Op::Less) || node->is(Op::LessEqual) ||
          node->is(Op::Below) || node->is(Op::MulOverflows) || node->is(Op::Not) ||
          node->is(Op::And) || node->is(Op::Or));
}

bool isUnlikelyEdge(const Block *from, const Block *to) {
  const Node *branch = from->terminator();
  auto hint = static_cast<ir::BranchHint>(branch->imm);
  return branch->is(Op::Branch) && hint != ir::BranchHint::None &&
         (hint == ir::BranchHint::Unlikely) == (from->successors[0] == to);
}

} // namespace

Liveness::Liveness(const ir::Graph &graph)
    : graph(graph), facts(graph.nodeCount()), coldBlocks(graph.blocks.size()) {
  findColdBlocks();
  findFusedConditions();
  numberNodes();
  liveIn.assign(graph.blocks.size(), RegisterSet(values.size()));
  for (bool grew = true; grew;) {
    grew = false;
    for (const Block *block : std::views::reverse(graph.blocks))
      grew |= updateBlock(block, /*records=*/false);
    grew &= !graph.loops.empty() || !graph.isReducible;
  }
  for (const Block *block : graph.blocks)
    updateBlock(block, /*records=*/true);
}

void Liveness::findColdBlocks() {
  for (const Block *block : graph.blocks)
    coldBlocks[block->id] =
        block->id != 0 && std::ranges::all_of(block->predecessors, [&](const Block *before) {
          return before->id >= block->id || isCold(before) || isUnlikelyEdge(before, block);
        });
  for (bool cold : {false, true})
    for (const Block *block : graph.blocks)
      if (isCold(block) == cold)
        blockOrder.push_back(block);
}

void Liveness::findFusedConditions() {
  std::vector<bool> needsValue(facts.size());
  graph.forEachNode([&](const Node *node) {
    bool tests =
        node->is(Op::Guard) || node->is(Op::Branch) || node->is(Op::Select) ||
        (node->rep == Rep::Bool && (node->is(Op::Not) || node->is(Op::And) || node->is(Op::Or)));
    for (size_t i = 0; i < node->inputs.size(); ++i) {
      const Node *input = node->inputs[i];
      ++facts[input->id].useCount;
      if (!tests || (node->is(Op::Select) && i != 0))
        needsValue[input->id] = true;
    }
    if (node->state != nullptr)
      for (const Node *input : node->state->inputs)
        needsValue[input->id] = true;
  });
  graph.forEachNode([&](const Node *node) {
    facts[node->id].isFused =
        isCondition(node) && !needsValue[node->id] && facts[node->id].useCount == 1;
  });
}

void Liveness::numberNodes() {
  uint32_t position = 0;
  graph.forEachNode([&](const Node *node) {
    facts[node->id].position = ++position;
    if (isFused(node))
      return;
    if (node->rep != Rep::Void) {
      facts[node->id].index = values.size();
      values.push_back(node);
    }
    if (node->is(Op::Phi))
      forEachInput(node, [&](const Node *input) { facts[input->id].phi = node; });
    else if (!isCold(node->block))
      forEachInput(node, [&](const Node *input) { facts[input->id].hotUses.push_back(position); });
  });
}

bool Liveness::clobbersRegisters(const Node *node) const {
  return node->is(Op::Call) && static_cast<ir::CallStyle>(node->aux) == ir::CallStyle::Plain &&
         !isCold(node->block);
}

bool Liveness::updateBlock(const Block *block, bool records) {
  RegisterSet live(values.size());
  for (const Block *successor : block->successors) {
    live.insertAll(liveIn[successor->id]);
    size_t position =
        std::ranges::find(successor->predecessors, block) - successor->predecessors.begin();
    for (const Node *phi : successor->phis)
      if (const Node *input = phi->inputs[position]; !input->has(ir::traits::Floating))
        live.insert(facts[input->id].index);
  }
  auto define = [&](const Node *node) {
    if (node->rep == Rep::Void)
      return;
    facts[node->id].isUsed = live.contains(facts[node->id].index);
    live.erase(facts[node->id].index);
  };
  for (const Node *node : std::views::reverse(block->nodes)) {
    if (isFused(node))
      continue;
    define(node);
    if (records && clobbersRegisters(node))
      live.forEach([&](uint32_t index) { facts[values[index]->id].crossesCall = true; });
    auto use = [&](const Node *input) {
      if (records && !live.contains(facts[input->id].index))
        facts[node->id].dying.push_back(input);
      live.insert(facts[input->id].index);
    };
    forEachInput(node, use);
    if (node->state != nullptr)
      forEachInput(node->state, use);
  }
  std::ranges::for_each(block->phis, define);
  return liveIn[block->id].insertAll(live);
}

uint32_t Liveness::distanceToUse(const Node *value, const Node *node) const {
  const std::vector<uint32_t> &uses = facts[value->id].hotUses;
  uint32_t here = facts[node->id].position;
  auto next = std::ranges::lower_bound(uses, here);
  uint32_t ahead = next != uses.end() ? *next - here : kFarAway;
  const ir::Loop *loop = node->block->loop;
  if (loop == nullptr)
    return ahead;
  // A use in the next round comes before any use after the loop.
  uint32_t start = facts[loop->header->nodes.front()->id].position;
  uint32_t end = facts[loop->blocks.back()->terminator()->id].position;
  if (here + ahead <= end)
    return ahead;
  auto again = std::ranges::lower_bound(uses, start);
  if (again != next && !loop->contains(value->block))
    return end - here + *again - start;
  return phiOf(value) != nullptr && loop->contains(phiOf(value)->block) ? end - here
                                                                        : ahead + end - start;
}

std::pair<std::vector<const Node *>, bool> Liveness::needsOfLoop(const ir::Loop &loop) const {
  std::vector<const Node *> needed;
  RegisterSet seen(values.size());
  bool calls = false;
  for (const Block *block : loop.blocks) {
    if (isCold(block))
      continue;
    for (const Node *node : block->nodes) {
      calls |= clobbersRegisters(node);
      forEachInput(node, [&](const Node *input) {
        if (!seen.contains(facts[input->id].index) && isLiveIn(input, loop.header))
          needed.push_back(input);
        seen.insert(facts[input->id].index);
      });
    }
  }
  return {needed, calls};
}

} // namespace kiln::x64
