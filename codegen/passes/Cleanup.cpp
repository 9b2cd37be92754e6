//===- Cleanup.cpp - Drops needless phis, nodes and block boundaries ------===//

#include "codegen/passes/Passes.h"

#include <utility>

namespace kiln::ir {
namespace {

/// The one value besides itself that reaches a phi, or null.
Node *onlyInput(Node *phi) {
  Node *only = nullptr;
  for (size_t i = 0; i < phi->inputs.size(); ++i) {
    Node *input = phi->input(i);
    if (input == phi || input == only)
      continue;
    if (only != nullptr)
      return nullptr;
    only = input;
  }
  return only;
}

/// Finds the least types and predictions that cover the inputs of all phis.
void propagateTypes(const std::vector<Node *> &phis) {
  for (Node *phi : phis)
    phi->types = phi->predicted = types::None;
  for (bool changed = true; changed;) {
    changed = false;
    for (Node *phi : phis) {
      auto before = std::pair(phi->types, phi->predicted);
      for (size_t i = 0; i < phi->inputs.size(); ++i) {
        phi->types |= phi->input(i)->types;
        phi->predicted |= phi->input(i)->predicted;
      }
      changed |= before != std::pair(phi->types, phi->predicted);
    }
  }
}

/// Replaces the Bool phis that only false can reach, however they feed one another. Nearly all
/// flags for negative zero end this way.
bool foldFalsePhis(Graph &graph, const std::vector<Node *> &phis) {
  std::vector<bool> isFalse(graph.nodeCount());
  for (const Node *phi : phis)
    isFalse[phi->id] = phi->rep == Rep::Bool && phi->replacement == nullptr;
  auto staysFalse = [&](auto &self, Node *value, int depth) -> bool {
    value = value->resolved();
    if (value->is(Op::And) && depth > 0)
      return self(self, value->inputs[0], depth - 1) || self(self, value->inputs[1], depth - 1);
    return value->isConstant(0) || isFalse[value->id];
  };
  for (bool changed = true; changed;) {
    changed = false;
    for (Node *phi : phis) {
      auto isFalseInput = [&](Node *input) { return staysFalse(staysFalse, input, 4); };
      if (isFalse[phi->id] && !std::ranges::all_of(phi->inputs, isFalseInput)) {
        isFalse[phi->id] = false;
        changed = true;
      }
    }
  }
  bool folded = false;
  for (Node *phi : phis) {
    if (isFalse[phi->id]) {
      phi->replacement = graph.constant(Rep::Bool, 0);
      folded = true;
    }
  }
  return folded;
}

} // namespace

bool simplifyPhis(Graph &graph) {
  std::vector<Node *> phis;
  for (const Block *block : graph.blocks)
    phis.insert(phis.end(), block->phis.begin(), block->phis.end());

  bool anyChange = foldFalsePhis(graph, phis);
  for (bool changed = true; changed;) {
    changed = false;
    for (Node *phi : phis) {
      if (phi->replacement == nullptr && (phi->replacement = onlyInput(phi)) != nullptr)
        changed = anyChange = true;
    }
  }
  std::erase_if(phis, [](Node *phi) { return phi->replacement != nullptr; });
  propagateTypes(phis);
  return anyChange;
}

bool eliminateDeadCode(Graph &graph) {
  std::vector<bool> isLive(graph.nodeCount());
  std::vector<const Node *> pending;
  auto keep = [&](const Node *node) {
    if (node != nullptr && !isLive[node->id]) {
      isLive[node->id] = true;
      pending.push_back(node);
    }
  };
  graph.forEachNode([&](const Node *node) {
    if (node->has(traits::Effect | traits::Check | traits::Terminator))
      keep(node);
  });
  while (!pending.empty()) {
    const Node *node = pending.back();
    pending.pop_back();
    std::ranges::for_each(node->inputs, keep);
    keep(node->state);
  }

  size_t removed = 0;
  auto isDead = [&](const Node *node) { return !isLive[node->id]; };
  for (Block *block : graph.blocks)
    removed += std::erase_if(block->phis, isDead) + std::erase_if(block->nodes, isDead);
  return removed != 0;
}

bool mergeBlocks(Graph &graph) {
  bool changed = false;
  for (Block *block : graph.blocks) {
    while (block->successors.size() == 1) {
      Block *next = block->successors[0];
      if (next->predecessors.size() != 1 || !next->phis.empty())
        break;
      block->nodes.pop_back();
      for (Node *node : next->nodes) {
        node->block = block;
        block->nodes.push_back(node);
      }
      block->successors = std::exchange(next->successors, {});
      for (Block *successor : block->successors)
        std::ranges::replace(successor->predecessors, next, block);
      changed = true;
    }
  }
  return changed;
}

} // namespace kiln::ir
