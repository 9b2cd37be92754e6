//===- Liveness.cpp - What the register allocator knows of a graph --------===//

#include "jit/x64/Liveness.h"

#include <ranges>

namespace kiln::x64 {
namespace {

constexpr uint32_t kFarAway = 1 << 24;

bool isUnlikelyEdge(const Block *from, const Block *to) {
  using enum ir::BranchHint;
  const Node *branch = from->terminator();
  auto hint = static_cast<ir::BranchHint>(branch->imm);
  bool leavesLoop = from->loop != nullptr && !from->loop->contains(to);
  if (!branch->is(Op::Branch) || hint == None || ((hint == Usual || hint == Unusual) && leavesLoop))
    return false;
  return (hint == Unlikely || hint == Unusual) == (from->successors[0] == to);
}

} // namespace

Liveness::Liveness(const ir::Graph &graph)
    : graph(graph), facts(graph.nodeCount()), coldBlocks(graph.blocks.size()) {
  findColdBlocks();
  findFusedNodes();
  numberValues();
  findLiveIn();
  for (const Block *block : graph.blocks)
    recordBlock(block);
}

void Liveness::findColdBlocks() {
  for (const Block *block : graph.blocks)
    coldBlocks[block->id] =
        block->id != 0 && std::ranges::all_of(block->predecessors, [&](const Block *before) {
          return before->id >= block->id || isCold(before) || isUnlikelyEdge(before, block);
        });
  orderHotBlocks(graph.blocks, nullptr);
  for (const Block *block : graph.blocks)
    if (isCold(block))
      blockOrder.push_back(block);
}

void Liveness::orderHotBlocks(std::span<Block *const> blocks, const ir::Loop *loop) {
  for (const Block *block : blocks) {
    if (block->loop == loop && !isCold(block))
      blockOrder.push_back(block);
    else if (block->loop != loop && block->isLoopHeader() && block->loop->parent == loop)
      orderHotBlocks(block->loop->blocks, block->loop);
  }
}

void Liveness::numberValues() {
  auto share = [&](const Node *value) {
    if (facts[value->id].index == kNone) {
      facts[value->id].index = values.size();
      values.push_back(value);
    }
  };
  graph.forEachNode([&](const Node *node) {
    if (isFused(node))
      return;
    if (node->is(Op::Phi)) {
      forEachInput(node, [&](const Node *input) {
        facts[input->id].phi = node;
        share(input);
      });
      return;
    }
    forEachUse(node, [&](const Node *input) {
      if (input->block != node->block)
        share(input);
    });
    if (!isCold(node->block))
      forEachOperand(node, [&](const Node *input) {
        facts[input->id].hotUses.push_back(facts[node->id].position);
      });
  });
}

void Liveness::findLiveIn() {
  liveIn.assign(graph.blocks.size(), RegisterSet(values.size()));
  for (bool grew = true; grew; grew &= !graph.isReducible) {
    grew = false;
    for (const Block *block : std::views::reverse(graph.blocks))
      grew |= updateBlock(block);
  }
  // What is live at a loop's header is live throughout it. Outer loops come first.
  for (const ir::Loop &loop : graph.loops)
    for (const Block *block : loop.blocks)
      liveIn[block->id].insertAll(liveIn[loop.header->id]);
}

bool Liveness::clobbersRegisters(const Node *node) const {
  return node->is(Op::Call) && static_cast<ir::CallStyle>(node->aux) == ir::CallStyle::Plain &&
         !isCold(node->block);
}

RegisterSet Liveness::liveOut(const Block *block) const {
  RegisterSet live(values.size());
  for (const Block *successor : block->successors) {
    live.insertAll(liveIn[successor->id]);
    if (successor->phis.empty())
      continue;
    size_t position =
        std::ranges::find(successor->predecessors, block) - successor->predecessors.begin();
    for (const Node *phi : successor->phis)
      if (const Node *input = underlying(phi->inputs[position]); !input->has(ir::traits::Floating))
        live.insert(facts[input->id].index);
  }
  return live;
}

bool Liveness::updateBlock(const Block *block) {
  RegisterSet live = liveOut(block);
  auto define = [&](const Node *node) {
    if (facts[node->id].index != kNone)
      live.erase(facts[node->id].index);
  };
  std::ranges::for_each(block->phis, define);
  for (const Node *node : block->nodes) {
    define(node);
    if (!isFused(node))
      forEachUse(node, [&](const Node *input) {
        if (input->block != block)
          live.insert(facts[input->id].index);
      });
  }
  return liveIn[block->id].insertAll(live);
}

void Liveness::recordBlock(const Block *block) {
  RegisterSet live = liveOut(block);
  uint32_t calls = 0;
  auto define = [&](const Node *node) {
    ValueFacts &value = facts[node->id];
    if (value.index == kNone) {
      value.isUsed = value.callsAfter != kNone;
      value.crossesCall = value.isUsed && value.callsAfter != calls;
    } else {
      value.isUsed = live.contains(value.index);
      live.erase(value.index);
    }
  };
  for (const Node *node : std::views::reverse(block->nodes)) {
    if (isFused(node))
      continue;
    define(node);
    if (clobbersRegisters(node)) {
      ++calls;
      live.forEach([&](uint32_t index) { facts[values[index]->id].crossesCall = true; });
    }
    forEachUse(node, [&](const Node *input) {
      ValueFacts &value = facts[input->id];
      if (value.index != kNone ? live.contains(value.index) : value.callsAfter != kNone)
        return;
      facts[node->id].dying.push_back(input);
      if (value.index != kNone)
        live.insert(value.index);
      else
        value.callsAfter = calls;
    });
  }
  std::ranges::for_each(block->phis, define);
}

std::pair<uint32_t, uint32_t> Liveness::positionsOf(const ir::Loop &loop) const {
  return {facts[loop.header->nodes.front()->id].position,
          facts[loop.blocks.back()->terminator()->id].position};
}

bool Liveness::isUsedSoon(const Node *constant, const Block *block) const {
  constexpr uint32_t kSoon = 150;
  uint32_t here = facts[block->nodes.front()->id].position;
  auto [start, end] =
      block->loop != nullptr ? positionsOf(*block->loop) : std::pair(here, here + kSoon);
  const std::vector<uint32_t> &uses = facts[constant->id].hotUses;
  auto next = std::ranges::lower_bound(uses, start);
  return next != uses.end() && *next <= end;
}

uint32_t Liveness::distanceToNextUse(const Node *value, const Node *node) const {
  const std::vector<uint32_t> &uses = facts[value->id].hotUses;
  auto next = std::ranges::upper_bound(uses, facts[node->id].position);
  return next != uses.end() ? *next - facts[node->id].position : kFarAway;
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
  auto [start, end] = positionsOf(*loop);
  if (here + ahead <= end)
    return ahead;
  auto again = std::ranges::lower_bound(uses, start);
  if (again != next && (value->isConstant() || !loop->contains(value->block)))
    return end - here + *again - start;
  return phiOf(value) != nullptr && loop->contains(phiOf(value)->block) ? end - here
                                                                        : ahead + end - start;
}

std::pair<std::vector<const Node *>, bool> Liveness::needsOfLoop(const ir::Loop &loop) const {
  std::vector<const Node *> needed;
  std::unordered_map<const Node *, uint32_t> counts;
  bool calls = false;
  for (const Block *block : loop.blocks) {
    if (isCold(block))
      continue;
    for (const Node *node : block->nodes) {
      calls |= clobbersRegisters(node);
      if (!isFused(node))
        forEachOperand(node, [&](const Node *input) {
          if (isLiveIn(input, loop.header) && counts[input]++ == 0)
            needed.push_back(input);
        });
    }
  }
  // In memory, a constant is still an operand, while an address takes a load.
  std::ranges::sort(needed, std::greater(), [&](const Node *value) {
    return std::pair(counts[value] * (value->isConstant() ? 2 : 3), value->id);
  });
  return {needed, calls};
}

} // namespace kiln::x64
