//===- EscapeAnalysis.cpp - Keeps objects in registers --------------------===//
//
// An object that is only read, written and named by frame states is never made:
// replaceScalars turns its words into SSA values. One that does escape is made as
// late as its block allows: sinkAllocations folds the stores before that into the
// allocation, which then need no barrier and no shape transitions.
//
// In both cases frame states get a VirtualObject, a snapshot of the words at that
// point, from which an exit makes the object.
//
//===----------------------------------------------------------------------===//

#include "codegen/ir/Emitter.h"
#include "codegen/ir/Uses.h"
#include "codegen/passes/Passes.h"

#include <optional>
#include <unordered_map>

namespace kiln::ir {
namespace {

bool isAllocation(const Node *node) {
  return node->is(Op::Allocate) || node->is(Op::AllocateArray);
}

/// The word of `object` that `access` reads or writes, if that is all it does with it.
std::optional<size_t> accessedWord(const Node *access, const Node *object) {
  if (!object->is(Op::Allocate) || access->inputs.empty() || access->input(0) != object)
    return std::nullopt;
  bool isLoad = access->is(Op::Load) && access->inputs.size() == 1;
  bool isStore = (access->is(Op::StoreField) || access->is(Op::StoreHeader) ||
                  (access->is(Op::Store) && access->inputs.size() == 2)) &&
                 access->input(1) != object;
  if (!(isLoad || isStore) || (!access->is(Op::StoreHeader) && byteSize(access->width()) != 8))
    return std::nullopt;
  size_t word = access->imm / 8;
  return word < object->inputs.size() ? std::optional(word) : std::nullopt;
}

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

class Sinking {
public:
  explicit Sinking(Graph &graph) : graph(graph), snapshots(graph) {}

  bool run() {
    for (Block *block : graph.blocks) {
      std::vector<Node *> nodes = std::exchange(block->nodes, {});
      findLastStores(nodes);
      for (Node *node : nodes)
        visit(node, block);
    }
    return changed;
  }

private:
  /// Waiting pays only until the last store of the block, and costs snapshots.
  void findLastStores(const std::vector<Node *> &nodes) {
    lastStore.clear();
    for (Node *node : nodes)
      if (!node->inputs.empty() && !node->is(Op::Load) && accessedWord(node, node->input(0)))
        lastStore[node->input(0)] = node;
  }

  void visit(Node *node, Block *block) {
    Node *base = node->inputs.empty() ? nullptr : node->input(0);
    std::optional<size_t> word = waiting.contains(base) ? accessedWord(node, base) : std::nullopt;
    for (size_t i = word ? 1 : 0; i < node->inputs.size(); ++i)
      materialize(node->input(i), block);

    if (word) {
      waiting[base] = snapshots.apply(node, *word, waiting[base]);
      changed = true;
      if (lastStore[base] == node)
        materialize(base, block);
      return;
    }
    if (lastStore.contains(node)) {
      waiting[node] = snapshots.initial(node);
      return;
    }
    if (!waiting.empty())
      node->state = snapshots.substitute(node->state, [&](Node *object) {
        auto found = waiting.find(object);
        return found == waiting.end() ? nullptr : found->second;
      });
    block->nodes.push_back(node);
  }

  void materialize(Node *object, Block *block) {
    auto found = waiting.find(object);
    if (found == waiting.end())
      return;
    object->inputs = found->second->inputs;
    block->nodes.push_back(object);
    waiting.erase(found);
  }

  Graph &graph;
  Snapshots snapshots;
  bool changed = false;
  std::unordered_map<Node *, Node *> lastStore;
  /// Allocations that are not placed yet, with their present words.
  std::unordered_map<Node *, Node *> waiting;
};

class ScalarReplacement {
public:
  explicit ScalarReplacement(Graph &graph)
      : graph(graph), snapshots(graph), uses(graph), atEnd(graph.blocks.size()) {}

  bool run() {
    graph.forEachNode([&](Node *node) {
      auto isAccess = [&](const Node *use) { return accessedWord(use, node).has_value(); };
      if (isAllocation(node) && std::ranges::all_of(uses[node->id], isAccess)) {
        positions[node] = objects.size();
        objects.push_back(node);
      }
    });
    if (objects.empty())
      return false;

    for (Block *block : graph.blocks) {
      current.assign(objects.size(), nullptr);
      for (size_t i = 0; i < objects.size(); ++i)
        if (objects[i]->block != block && objects[i]->block->dominates(block))
          current[i] = snapshotOnEntry(block, i);
      for (Node *node : block->nodes)
        visit(node);
      atEnd[block->id] = current;
    }
    for (const LoopPhi &entry : loopPhis)
      for (const Block *before : entry.phi->block->predecessors)
        entry.phi->inputs.push_back(atEnd[before->id][entry.object]->input(entry.word));

    for (Block *block : graph.blocks)
      std::erase_if(block->nodes, [&](Node *node) { return positions.contains(node); });
    return true;
  }

private:
  struct LoopPhi {
    Node *phi;
    size_t object;
    size_t word;
  };

  Node *snapshotOnEntry(Block *block, size_t object) {
    Node *first = atEnd[block->predecessors[0]->id][object];
    if (block->isLoopHeader())
      return snapshotInLoop(block, object, first);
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
      if (use->is(Op::Load) || !header->loop->contains(use->block) ||
          snapshot->inputs[word] != onEntry->inputs[word])
        continue;
      snapshot = graph.clone(snapshot);
      snapshot->inputs[word] = graph.newPhi(header, onEntry->input(word)->rep);
      loopPhis.push_back({snapshot->inputs[word], object, word});
    }
    return snapshot;
  }

  void visit(Node *node) {
    if (auto made = positions.find(node); made != positions.end()) {
      current[made->second] = snapshots.initial(node);
      return;
    }
    // The inputs are as before this pass, so a loaded object is not mistaken for a candidate.
    auto accessed = node->inputs.empty() ? positions.end() : positions.find(node->inputs[0]);
    if (accessed != positions.end()) {
      Node *&snapshot = current[accessed->second];
      snapshot = snapshots.apply(node, node->imm / 8, snapshot);
      return;
    }
    node->state = snapshots.substitute(node->state, [&](Node *object) {
      auto found = positions.find(object);
      return found == positions.end() ? nullptr : current[found->second];
    });
  }

  Graph &graph;
  Snapshots snapshots;
  Uses uses;
  std::vector<Node *> objects;
  std::unordered_map<Node *, size_t> positions;
  /// The snapshot of each object: now, and at the end of each block.
  std::vector<Node *> current;
  std::vector<std::vector<Node *>> atEnd;
  std::vector<LoopPhi> loopPhis;
};

} // namespace

bool sinkAllocations(Graph &graph) { return Sinking(graph).run(); }
bool replaceScalars(Graph &graph) { return ScalarReplacement(graph).run(); }

} // namespace kiln::ir
