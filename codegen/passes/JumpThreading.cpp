//===- JumpThreading.cpp - Skips branches that a predecessor has decided --===//
//
// `a && b`, an inlined predicate and a polymorphic lookup each merge constants, only to
// branch on them. Such a block is copied into each of its predecessors, where the branch
// folds. Its values then merge in its successors, so all their uses must lie below one.
//
//===----------------------------------------------------------------------===//

#include "codegen/ir/Emitter.h"
#include "codegen/passes/AllocationHomes.h"
#include "codegen/passes/Passes.h"

#include <unordered_map>

namespace kiln::ir {
namespace {

constexpr size_t kMaxCopiedNodes = 48;

using Substitution = std::unordered_map<const Node *, Node *>;

bool hasEffect(const Node *node) { return node->has(traits::Effect); }

bool isWorthThreading(const Block *block, bool needsNewObject) {
  const Node *last = block->terminator();
  if ((!last->is(Op::Branch) && !last->is(Op::Switch)) || block->isLoopHeader() ||
      (block->nodes.size() - 1) * block->predecessors.size() > kMaxCopiedNodes)
    return false;
  const Node *tested = last->inputs[0];
  bool goesByType = false;
  while (tested->block == block && !tested->is(Op::Phi)) {
    goesByType = tested->is(Op::HasType) || tested->is(Op::Truthy);
    if (!goesByType && !tested->is(Op::Not) &&
        !(tested->is(Op::Equal) && tested->inputs[1]->isConstant()))
      return false;
    tested = tested->inputs[0];
  }
  if (tested->block != block ||
      (needsNewObject && (std::ranges::none_of(tested->inputs, isAllocation) ||
                          std::ranges::any_of(block->nodes, hasEffect))))
    return false;
  // Each path can branch on its own comparison, in place of keeping the outcome.
  if (tested->rep == Rep::Bool && block->nodes.size() <= 2)
    return true;
  return std::ranges::any_of(tested->inputs, [&](const Node *input) {
    return input->isConstant() || (goesByType && input->is(Op::BoxBool));
  });
}

/// The successor of `block` that dominates `user`, or null.
Block *successorAbove(const std::vector<Block *> &successors, const Block *user) {
  auto found = std::ranges::find_if(successors, [&](Block *next) { return next->dominates(user); });
  return found != successors.end() ? *found : nullptr;
}

class JumpThreading : Emitter {
public:
  explicit JumpThreading(Graph &graph) : Emitter(graph), threads(graph.blocks.size()) {}

  bool run(bool needsNewObject) {
    bool anyCandidate = false;
    for (const Block *next : graph.blocks)
      if (isWorthThreading(next, needsNewObject))
        anyCandidate = threads[next->id].isChosen = true;
    if (!anyCandidate)
      return false;
    rejectWhereValuesEscape();
    if (std::ranges::none_of(threads, &Thread::isChosen))
      return false;

    for (Block *next : std::vector(graph.blocks)) {
      auto merged = [&](Node *value) { return mergedValue(value, next); };
      Substitution states;
      for (Node *node : next->nodes)
        substitute(node, merged, states);
      forEachPhiInput(next, [&](Node *&input) { input = merged(input); });
      if (threads[next->id].isChosen)
        thread(next);
    }
    return true;
  }

private:
  struct Thread {
    bool isChosen = false;
    std::vector<Block *> successors;
    /// One for each predecessor.
    std::vector<Substitution> copies;
    /// For each successor, the copy that each of its edges comes from.
    std::unordered_map<const Block *, std::vector<const Substitution *>> edges;
    std::map<std::pair<const Block *, const Node *>, Node *> merged;
  };

  /// Visits what the block passes to the phis after it.
  template <typename Visit> static void forEachPhiInput(const Block *block, Visit &&visit) {
    if (block->successors.size() != 1)
      return;
    const Block *next = block->successors[0];
    size_t position = std::ranges::find(next->predecessors, block) - next->predecessors.begin();
    for (Node *phi : next->phis)
      visit(phi->inputs[position]);
  }

  void rejectWhereValuesEscape() {
    std::vector<const Block *> lastSeenIn(graph.nodeCount());
    auto check = [&](auto &self, const Node *value, const Block *user) -> void {
      if (value == nullptr)
        return;
      const Block *last = std::exchange(lastSeenIn[value->id], user);
      if (last == user || (last != nullptr && !mayChange[value->id]))
        return;
      if (value->has(traits::Floating)) {
        auto checkPart = [&](const Node *part) {
          self(self, part, user);
          mayChange[value->id] = mayChange[value->id] || (part != nullptr && mayChange[part->id]);
        };
        std::ranges::for_each(value->inputs, checkPart);
        checkPart(value->state);
        return;
      }
      mayChange[value->id] = threads[value->block->id].isChosen;
      if (value->block != user && mayChange[value->id]) {
        threads[value->block->id].isChosen =
            value->rep != Rep::Void && successorAbove(value->block->successors, user) != nullptr;
      }
    };
    for (const Block *next : graph.blocks) {
      for (const Node *node : next->nodes) {
        for (const Node *input : node->inputs)
          check(check, input, next);
        check(check, node->state, next);
      }
      forEachPhiInput(next, [&](const Node *input) { check(check, input, next); });
    }
  }

  /// States are shared, so one that changes is copied. `states` remembers those.
  template <typename Map> void substitute(Node *node, const Map &map, Substitution &states) {
    auto update = [&](Node *&value) {
      if (value == nullptr ||
          (value->has(traits::Floating) && value->inputs.empty() && value->state == nullptr))
        return;
      if (!value->has(traits::Floating)) {
        value = map(value);
        return;
      }
      if (auto known = states.find(value); known != states.end()) {
        value = known->second;
        return;
      }
      if (value->id < originalNodes && !mayChange[value->id])
        return;
      Node changed = *value;
      substitute(&changed, map, states);
      bool isSame = changed.inputs == value->inputs && changed.state == value->state;
      Node *original = value;
      value = states[original] = isSame ? original : graph.clone(&changed);
    };
    std::ranges::for_each(node->inputs, update);
    update(node->state);
  }

  /// What stands in `user` for a value, if its block has been threaded.
  Node *mergedValue(Node *value, const Block *user) {
    if (value->block == nullptr || value->block == user || value->id >= originalNodes ||
        !threads[value->block->id].isChosen)
      return value;
    Thread &thread = threads[value->block->id];
    Block *successor = successorAbove(thread.successors, user);
    Node *&merged = thread.merged[{successor, value}];
    if (merged != nullptr)
      return merged;
    std::vector<Node *> incoming;
    for (const Substitution *copy : thread.edges[successor])
      incoming.push_back(copy->at(value));
    // With no edge left, the use is dropped with its block.
    if (incoming.empty())
      return merged = graph.constant(value->rep, 0);
    if (std::ranges::count(incoming, incoming[0]) == std::ssize(incoming))
      return merged = incoming[0];
    merged = graph.newPhi(successor, value->rep);
    merged->inputs = std::move(incoming);
    merged->range = value->range;
    return merged;
  }

  void thread(Block *original) {
    Thread &thread = threads[original->id];
    thread.successors = std::exchange(original->successors, {});
    thread.copies.reserve(original->predecessors.size());
    for (Block *successor : thread.successors)
      successor->predecessors.clear();
    for (size_t i = 0; i < original->predecessors.size(); ++i) {
      Substitution &copy = thread.copies.emplace_back();
      for (const Node *phi : original->phis)
        copy[phi] = phi->inputs[i];
      block = original->predecessors[i];
      Node *edgeState = block->terminator()->state;
      block->nodes.pop_back();
      block->successors.clear();
      copyNodes(original, thread, copy, edgeState);
    }
    original->predecessors.clear();
  }

  void copyNodes(const Block *original, Thread &thread, Substitution &copy, Node *edgeState) {
    auto copied = [&](Node *value) { return value->block == original ? copy.at(value) : value; };
    auto goTo = [&](Block *successor) {
      jump(successor, edgeState);
      thread.edges[successor].push_back(&copy);
    };
    Substitution states;
    for (const Node *node : original->nodes) {
      Node *twin = graph.clone(node);
      substitute(twin, copied, states);
      state = twin->state;
      site = twin->site;
      if (!twin->has(traits::Terminator)) {
        copy[node] = emit(twin);
      } else if (twin->inputs[0]->isConstant()) {
        goTo(thread.successors[takenSuccessor(twin, thread.successors.size())]);
      } else {
        std::vector<Block *> edges(thread.successors.size());
        std::ranges::generate(edges, [&] { return graph.newBlock(); });
        terminate(twin, edges);
        for (size_t i = 0; i < edges.size(); ++i) {
          block = edges[i];
          goTo(thread.successors[i]);
        }
      }
    }
  }

  /// By block.
  std::vector<Thread> threads;
  uint32_t originalNodes = graph.nodeCount();
  /// By node: it is a value of a chosen block, or a state that holds one.
  std::vector<bool> mayChange = std::vector<bool>(originalNodes);
};

} // namespace

bool threadJumps(Graph &graph) { return JumpThreading(graph).run(false); }

/// As in `hit === null`, after a call that gives null or a literal. Jumps still have their states.
bool threadTestsOfNewObjects(Graph &graph) { return JumpThreading(graph).run(true); }

} // namespace kiln::ir
