//===- ControlFlowAnalysis.cpp - Block order, dominators and loops --------===//
//
// Graphs are reducible, so in reverse postorder an edge that goes backwards closes
// a loop, and one pass finds the dominators.
//
//===----------------------------------------------------------------------===//

#include "codegen/ir/Graph.h"

#include <ranges>

namespace kiln::ir {
namespace {

void orderBlocks(Graph &graph) {
  constexpr uint32_t kUnreached = UINT32_MAX;
  for (Block *block : graph.blocks)
    block->id = kUnreached;

  std::vector<Block *> postorder;
  std::vector<std::pair<Block *, size_t>> stack{
      {graph.blocks[0], graph.blocks[0]->successors.size()}};
  graph.blocks[0]->id = 0;
  while (!stack.empty()) {
    auto &[block, remaining] = stack.back();
    if (remaining == 0) {
      postorder.push_back(block);
      stack.pop_back();
      continue;
    }
    Block *successor = block->successors[--remaining];
    if (successor->id == kUnreached) {
      successor->id = 0;
      stack.emplace_back(successor, successor->successors.size());
    }
  }

  for (Block *block : graph.blocks)
    if (block->id == kUnreached)
      for (Block *successor : block->successors)
        if (successor->id != kUnreached)
          successor->removePredecessor(block);

  graph.blocks.assign(postorder.rbegin(), postorder.rend());
  for (size_t i = 0; i < graph.blocks.size(); ++i)
    graph.blocks[i]->id = i;
}

Block *commonDominator(Block *a, Block *b) {
  while (a != b) {
    if (a->id > b->id)
      a = a->dominator;
    else
      b = b->dominator;
  }
  return a;
}

void findDominators(Graph &graph) {
  for (Block *block : graph.blocks) {
    block->dominator = nullptr;
    for (Block *predecessor : block->predecessors)
      if (predecessor->id < block->id)
        block->dominator = block->dominator == nullptr
                               ? predecessor
                               : commonDominator(block->dominator, predecessor);
  }

  // Gives each subtree an interval that holds those of its children.
  std::vector<uint32_t> subtreeSize(graph.blocks.size(), 1);
  for (Block *block : std::views::reverse(graph.blocks))
    if (block->dominator != nullptr)
      subtreeSize[block->dominator->id] += subtreeSize[block->id];
  std::vector<uint32_t> nextFree(graph.blocks.size());
  for (Block *block : graph.blocks) {
    block->dominatorEnter = 0;
    if (block->dominator != nullptr) {
      block->dominatorEnter = nextFree[block->dominator->id];
      nextFree[block->dominator->id] += subtreeSize[block->id];
    }
    block->dominatorLeave = block->dominatorEnter + subtreeSize[block->id];
    nextFree[block->id] = block->dominatorEnter + 1;
  }
}

void findLoops(Graph &graph) {
  graph.loops.clear();
  for (Block *block : graph.blocks)
    block->loop = nullptr;

  // Outer headers come first, so an inner loop overwrites the marks of the outer one.
  for (Block *header : graph.blocks) {
    std::vector<Block *> pending;
    for (Block *predecessor : header->predecessors)
      if (predecessor->id >= header->id)
        pending.push_back(predecessor);
    if (pending.empty())
      continue;

    Loop *loop = &graph.loops.emplace_back(Loop{header, header->loop, {header}});
    header->loop = loop;
    while (!pending.empty()) {
      Block *block = pending.back();
      pending.pop_back();
      if (block->loop == loop)
        continue;
      block->loop = loop;
      loop->blocks.push_back(block);
      pending.insert(pending.end(), block->predecessors.begin(), block->predecessors.end());
    }
    std::ranges::sort(loop->blocks, {}, &Block::id);
  }
}

} // namespace

void analyzeControlFlow(Graph &graph) {
  orderBlocks(graph);
  findDominators(graph);
  findLoops(graph);
}

} // namespace kiln::ir
