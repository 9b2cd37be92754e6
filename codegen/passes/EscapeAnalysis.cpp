//===- EscapeAnalysis.cpp - Keeps objects in registers --------------------===//
//
// An object that is only read, written and named by frame states is never made:
// replaceScalars turns its words into SSA values. One that does escape is made only
// at its home: sinkAllocations folds the stores before that into the
// allocation, which then need no barrier and no shape transitions.
//
// In both cases frame states get a VirtualObject, a snapshot of the words at that
// point, from which an exit makes the object.
//
//===----------------------------------------------------------------------===//

#include "codegen/ir/Emitter.h"
#include "codegen/passes/AllocationHomes.h"
#include "codegen/passes/Passes.h"

#include <unordered_map>

namespace kiln::ir {
namespace {

class Snapshots {
public:
  explicit Snapshots(Graph &graph) : graph(graph) {}

  Node *initial(const Node *allocation) {
    VirtualKind kind = allocation->is(Op::Allocate) ? VirtualKind::Cell : VirtualKind::Array;
    Node *snapshot = graph.newNode(Op::VirtualObject, allocation->inputs, allocation->id,
                                   static_cast<uint32_t>(kind));
    for (Node *&word : snapshot->inputs)
      word = word->resolved();
    return snapshot;
  }

  /// Replaces a load with its word, or a store with nothing. Gives the snapshot after it.
  Node *apply(Node *access, size_t word, Node *snapshot) {
    if (access->is(Op::Load)) {
      access->replacement = snapshot->input(word);
      return snapshot;
    }
    access->replacement = graph.constant(Rep::Void, 0);
    Node *changed = graph.clone(snapshot);
    changed->inputs[word] = access->input(1);
    return changed;
  }

  /// A state in which each object for which `snapshotOf` gives one is that snapshot.
  template <typename Find> Node *substitute(Node *value, const Find &snapshotOf) {
    if (value == nullptr)
      return nullptr;
    value = value->resolved();
    if (isAllocation(value)) {
      Node *snapshot = snapshotOf(value);
      return snapshot != nullptr ? snapshot : value;
    }
    if (!value->is(Op::FrameState) && !value->is(Op::VirtualObject))
      return value;

    std::vector<Node *> parts;
    bool differs = false;
    auto add = [&](Node *part) {
      parts.push_back(substitute(part, snapshotOf));
      differs |= part != nullptr && parts.back() != part->resolved();
    };
    std::ranges::for_each(value->inputs, add);
    add(value->state);
    if (!differs)
      return value;

    // Checks that shared a state go on sharing it, and so share an exit.
    Node *&copy = copies[{value, parts}];
    if (copy == nullptr) {
      copy = graph.clone(value);
      copy->state = parts.back();
      copy->inputs.assign(parts.begin(), parts.end() - 1);
    }
    return copy;
  }

private:
  Graph &graph;
  std::map<std::pair<const Node *, std::vector<Node *>>, Node *> copies;
};

class ScalarReplacement {
public:
  explicit ScalarReplacement(Graph &graph)
      : graph(graph), snapshots(graph), uses(graph), atEnd(graph.blocks.size()) {}

  bool removeUnescaped() {
    graph.forEachNode([&](Node *node) {
      auto isAccess = [&](const Node *use) { return accessedWord(use, node).has_value(); };
      if (isAllocation(node) && std::ranges::all_of(uses[node->id], isAccess))
        addObject(node);
    });
    return run();
  }

  bool sinkEscaping() {
    AllocationHomes finder(graph, uses);
    graph.forEachNode([&](Node *node) {
      if (const Node *home = isAllocation(node) ? finder.find(node) : nullptr) {
        homes.emplace(home, objects.size());
        addObject(node);
      }
    });
    return run();
  }

private:
  struct LoopPhi {
    Node *phi;
    size_t object;
    size_t word;
  };

  void addObject(Node *allocation) {
    positions[allocation] = objects.size();
    objects.push_back(allocation);
    births.push_back(allocation->block);
  }

  bool run() {
    if (objects.empty())
      return false;

    for (Block *block : graph.blocks) {
      current.assign(objects.size(), nullptr);
      for (size_t i = 0; i < objects.size(); ++i)
        if (births[i] != block && births[i]->dominates(block))
          current[i] = snapshotOnEntry(block, i);
      for (Node *node : std::exchange(block->nodes, {}))
        visit(node, block);
      atEnd[block->id] = current;
    }
    for (const LoopPhi &entry : loopPhis)
      for (const Block *before : entry.phi->block->predecessors)
        entry.phi->inputs.push_back(atEnd[before->id][entry.object]->input(entry.word));
    return true;
  }

  Node *snapshotOnEntry(Block *block, size_t object) {
    Node *first = atEnd[block->predecessors[0]->id][object];
    if (block->isLoopHeader())
      return first != nullptr ? snapshotInLoop(block, object, first) : nullptr;
    // If only some paths have made it, nothing needs it any more.
    if (std::ranges::any_of(block->predecessors, [&](const Block *before) {
          return atEnd[before->id][object] == nullptr;
        }))
      return nullptr;
    auto isSame = [&](const Block *before) { return atEnd[before->id][object] == first; };
    if (std::ranges::all_of(block->predecessors, isSame))
      return first;

    Node *merged = graph.clone(first);
    for (size_t word = 0; word < merged->inputs.size(); ++word) {
      std::vector<Node *> values;
      values.reserve(block->predecessors.size());
      for (const Block *before : block->predecessors)
        values.push_back(atEnd[before->id][object]->input(word));
      merged->inputs[word] = mergeValues(graph, block, values);
    }
    return merged;
  }

  Node *snapshotInLoop(Block *header, size_t object, Node *onEntry) {
    Node *snapshot = onEntry;
    for (const Node *use : uses[objects[object]->id]) {
      size_t word = use->imm / 8;
      if (use->is(Op::Load) || !accessedWord(use, objects[object]) ||
          !header->loop->contains(use->block) || snapshot->inputs[word] != onEntry->inputs[word])
        continue;
      snapshot = graph.clone(snapshot);
      snapshot->inputs[word] = graph.newPhi(header, onEntry->input(word)->rep);
      loopPhis.push_back({snapshot->inputs[word], object, word});
    }
    return snapshot;
  }

  void visit(Node *node, Block *block) {
    for (auto [home, end] = homes.equal_range(node); home != end; ++home) {
      Node *object = objects[home->second];
      object->inputs = std::exchange(current[home->second], nullptr)->inputs;
      object->block = block;
      block->nodes.push_back(object);
    }
    if (auto made = positions.find(node); made != positions.end()) {
      current[made->second] = snapshots.initial(node);
      return;
    }
    // The inputs are as before this pass, so a loaded object is not mistaken for a candidate.
    auto accessed = node->inputs.empty() ? positions.end() : positions.find(node->inputs[0]);
    if (accessed != positions.end() && current[accessed->second] != nullptr) {
      Node *&snapshot = current[accessed->second];
      snapshot = snapshots.apply(node, node->imm / 8, snapshot);
      return;
    }
    node->state = snapshots.substitute(node->state, [&](Node *object) {
      auto found = positions.find(object);
      return found == positions.end() ? nullptr : current[found->second];
    });
    block->nodes.push_back(node);
  }

  Graph &graph;
  Snapshots snapshots;
  Uses uses;
  std::vector<Node *> objects;
  /// The block in which each was first allocated.
  std::vector<const Block *> births;
  std::unordered_map<Node *, size_t> positions;
  /// By the node that they come before. Those of one node keep their order.
  std::multimap<const Node *, size_t> homes;
  /// The snapshot of each object that is not made yet: now, and at the end of each block.
  std::vector<Node *> current;
  std::vector<std::vector<Node *>> atEnd;
  std::vector<LoopPhi> loopPhis;
};

} // namespace

bool sinkAllocations(Graph &graph) { return ScalarReplacement(graph).sinkEscaping(); }
bool replaceScalars(Graph &graph) { return ScalarReplacement(graph).removeUnescaped(); }

} // namespace kiln::ir
