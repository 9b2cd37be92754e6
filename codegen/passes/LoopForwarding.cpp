//===- LoopForwarding.cpp - Carries a stored word to the next round -------===//
//
// A captured variable or a field that a loop updates would be loaded and unboxed in each
// round. Here it becomes a phi, which later passes treat like any local. The stores stay,
// so an exit has nothing to put back.
//
//===----------------------------------------------------------------------===//

#include "codegen/ir/Emitter.h"
#include "codegen/passes/Passes.h"

namespace kiln::ir {
namespace {

/// A heap, and the position of a word in a cell.
using Place = std::pair<HeapId, int64_t>;

Place placeOf(const Node *access) { return {access->heap, access->imm / 8}; }

bool isWordLoad(const Node *node) {
  return node->is(Op::Load) && node->inputs.size() == 1 && node->width() == Width::Value &&
         node->reads == heaps::Own && !node->has(traits::Fixed);
}

class LoopForwarding {
public:
  LoopForwarding(Graph &graph, const Loop &loop) : graph(graph), loop(loop) {}

  bool run() {
    bool changed = false;
    if (findPlaces())
      for (const auto &[place, base] : bases)
        if (const Node *load = base != nullptr ? findLoad(place, base) : nullptr;
            load != nullptr && isReadableOnEntry(load)) {
          forward(load);
          changed = true;
        }
    return changed;
  }

private:
  /// False if the loop is no innermost one, or may write anything.
  bool findPlaces() {
    uint16_t otherWrites = 0;
    for (const Block *block : loop.blocks) {
      if (block->loop != &loop)
        return false;
      for (const Node *node : block->nodes) {
        if (node->isStoreInCell())
          notePlace(node);
        else if (node->writes == heaps::Own && node->heap < heaps::kFixedCount)
          otherWrites |= 1 << node->heap;
        else
          otherWrites |= node->writes;
      }
    }
    // The other fixed heaps are reached through pointers into cells, where offsets tell nothing.
    std::erase_if(bases, [&](const auto &entry) {
      HeapId heap = entry.first.first;
      return heap == kAnyHeap || (heap < heaps::kFixedCount && (heap != heapId(heaps::Rare) ||
                                                                (otherWrites & heaps::Rare) != 0));
    });
    return (otherWrites & (heaps::All | heaps::Own)) == 0;
  }

  void notePlace(const Node *store) {
    Node *base = store->inputs[0];
    Node *&only = bases.try_emplace(placeOf(store), base).first->second;
    if (only != base || store->width() != Width::Value ||
        (base->block != nullptr && loop.contains(base->block)))
      only = nullptr;
  }

  const Node *findLoad(Place place, const Node *base) const {
    for (const Block *block : loop.blocks)
      for (const Node *node : block->nodes)
        if (isWordLoad(node) && placeOf(node) == place && node->inputs[0] == base)
          return node;
    return nullptr;
  }

  /// The loop's own load may rest on checks inside it, but not if its first round was built apart.
  bool isReadableOnEntry(const Node *load) const {
    const Node *base = load->inputs[0];
    if (load->heap != heapId(heaps::Rare) && (base->is(Op::Address) || base->is(Op::Allocate)))
      return base->is(Op::Address) || static_cast<size_t>(load->imm / 8) < base->inputs.size();
    auto touches = [&](const Node *node) {
      return (isWordLoad(node) || node->isStoreInCell()) && node->inputs[0] == base &&
             placeOf(node) == placeOf(load);
    };
    const Block *block = loop.header->dominator;
    for (int steps = 0; block != nullptr && steps < kMaxSearch; block = block->dominator, ++steps)
      if (std::ranges::any_of(block->nodes, touches))
        return true;
    return false;
  }

  void forward(const Node *load) {
    Block *preheader = loop.header->predecessors[0];
    Node *first = graph.clone(load);
    first->block = preheader;
    preheader->nodes.insert(preheader->nodes.end() - 1, first);
    Node *carried = graph.newPhi(loop.header, Rep::Tagged);
    std::map<const Block *, Node *> atEnd{{preheader, first}};
    auto incoming = [&](const Block *block) {
      std::vector<Node *> values(block->predecessors.size());
      std::ranges::transform(block->predecessors, values.begin(),
                             [&](const Block *before) { return atEnd.at(before); });
      return values;
    };
    for (Block *block : loop.blocks) {
      Node *value = block == loop.header ? carried : mergeValues(graph, block, incoming(block));
      for (Node *node : block->nodes) {
        if (node->inputs.empty() || node->inputs[0] != first->inputs[0] ||
            placeOf(node) != placeOf(first))
          continue;
        if (isWordLoad(node))
          node->replacement = value;
        else if (node->isStoreInCell())
          value = node->inputs[1];
      }
      atEnd[block] = value;
    }
    carried->inputs = incoming(loop.header);
  }

  static constexpr int kMaxSearch = 64;

  Graph &graph;
  const Loop &loop;
  /// The one cell in which the loop stores each place; null if there are others.
  std::map<Place, Node *> bases;
};

} // namespace

bool forwardAroundLoops(Graph &graph) {
  bool changed = false;
  for (const Loop &loop : graph.loops)
    changed |= LoopForwarding(graph, loop).run();
  return changed;
}

} // namespace kiln::ir
