//===- LoopChecks.cpp - Takes checks out of a loop's branches -------------===//
//
// Peeling takes out the invariant checks that every round makes, but not those under a
// condition. Such a check is made before the loop too if it is predicted to pass on any
// path; value numbering then drops the one inside.
//
// The overflow check of `if (test) count++` keeps that a branch. One check of the counter in
// each round lets range analysis drop it.
//
//===----------------------------------------------------------------------===//

#include "codegen/ir/RuntimeAccess.h"
#include "codegen/passes/MemoryState.h"
#include "codegen/passes/Passes.h"

namespace kiln::ir {
namespace {

/// A loop with more is too large to keep their results in registers.
constexpr size_t kMaxHoistedChecks = 12;

bool isProtector(const Node *value) {
  return value->is(Op::Load) && value->heap == heapId(heaps::Bindings) &&
         value->inputs[0]->is(Op::Address);
}

bool isSmallStep(const Node *value) {
  if (value->is(Op::UnboxInt))
    return (value->imm & integer_kinds::Wide) == 0;
  return value->isConstant() ? kInt32Range.contains(value->imm)
                             : value->is(Op::SignExtend) || value->is(Op::Load);
}

class LoopChecks : Emitter {
public:
  LoopChecks(Graph &graph, const Loop &loop) : Emitter(graph), loop(loop) {}

  bool run() {
    const std::vector<Block *> &entries = loop.header->predecessors;
    if (!std::ranges::all_of(entries, [](Block *before) { return before->terminator()->state; }))
      return false;
    for (const Block *member : loop.blocks)
      for (const Node *node : member->nodes)
        written.applyWrites(node, 1);
    for (const Block *member : loop.blocks) {
      bool runsAlways = std::ranges::all_of(std::span(entries).subspan(1),
                                            [&](Block *last) { return member->dominates(last); });
      for (Node *node : std::vector(member->nodes)) {
        if (!node->has(traits::Check))
          continue;
        if (isPredictedToPass(node))
          hoist(node);
        else if (!runsAlways && member->loop == &loop && node->is(Op::CheckRange))
          boundCounter(node);
      }
    }
    return !copies.empty() || !boundedCounters.empty();
  }

private:
  bool isInvariant(const Node *value) const {
    return value->block == nullptr || !loop.contains(value->block);
  }

  /// A variable, or a part of a constant object, that the loop does not change. A guard on one
  /// expects what the running program had there.
  bool isFixedWord(const Node *value) const {
    if (value->is(Op::HeaderLayout))
      value = value->inputs[0];
    if (!value->is(Op::Load) || value->inputs.size() != 1 || value->has(traits::Fixed) ||
        written.seenBy(value) != 0)
      return false;
    const Node *base = value->inputs[0];
    return base->is(Op::Address) || (base->isConstant() && base->types.is(kCellTypes));
  }

  bool isPredictedToPass(const Node *check) const {
    if (check->is(Op::CheckAssumptions))
      return written.seenBy(check) == 0;
    if (!check->is(Op::Guard))
      return false;
    const Node *test = check->inputs[0];
    if (test->is(Op::Equal) && test->inputs[1]->isConstant())
      return isFixedWord(test->inputs[0]);
    if (test->is(Op::Not) && test->inputs[0]->is(Op::Equal)) {
      const Node *flag = test->inputs[0]->inputs[0];
      return isProtector(flag) && written.seenBy(flag) == 0 &&
             test->inputs[0]->inputs[1]->isConstant();
    }
    if (test->is(Op::HasType))
      return isInvariant(test->inputs[0]) && test->inputs[0]->predicted.is(test->testedTypes());
    if (!test->is(Op::IsDenseArray))
      return false;
    const Node *header = test->inputs[0];
    return header->is(Op::Load) && written.seenBy(header) == 0 && isInvariant(header->inputs[0]) &&
           header->inputs[0]->predicted == types::Array;
  }

  void hoist(Node *check) {
    if (++hoistedChecks > kMaxHoistedChecks)
      return;
    atEndOf(loop.header->predecessors[0], [&] {
      site = check->site;
      copyOf(check);
    });
  }

  Node *copyOf(Node *node) {
    if (isInvariant(node))
      return node;
    if (auto known = copies.find(node); known != copies.end())
      return known->second;
    if (node->is(Op::Load) && node->inputs[0]->rep == Rep::Tagged)
      guard(hasType(node->inputs[0], kCellTypes), ExitReason::WrongType);
    Node *twin = graph.clone(node);
    twin->state = nullptr;
    // What was known of the value inside the loop may not hold before it.
    if (twin->is(Op::HasType))
      twin->aux = types::All.bits();
    for (Node *&input : twin->inputs)
      input = copyOf(input);
    return copies[node] = emit(twin);
  }

  void boundCounter(const Node *check) {
    const Node *sum = check->inputs[0];
    if (!sum->is(Op::Add) || (check->imm & integer_kinds::Wide) == 0)
      return;
    const Node *counter = sum->inputs[0];
    if (!counter->is(Op::Phi) || counter->block != loop.header || !isSmallStep(sum->inputs[1]) ||
        !boundedCounters.insert(counter).second)
      return;
    for (size_t i = 0; i < counter->inputs.size(); ++i)
      atEndOf(loop.header->predecessors[i], [&] {
        site = check->site;
        guard(less(counter->inputs[i], integer(kCounterBound)), ExitReason::Overflow);
        guard(less(integer(-kCounterBound), counter->inputs[i]), ExitReason::Overflow);
      });
  }

  const Loop &loop;
  MemoryState written;
  size_t hoistedChecks = 0;
  std::unordered_map<const Node *, Node *> copies;
  std::set<const Node *> boundedCounters;
};

} // namespace

bool hoistChecks(Graph &graph) {
  bool changed = false;
  // Inner loops first, so that a check can leave several.
  for (size_t i = graph.loops.size(); i-- > 0;)
    changed |= LoopChecks(graph, graph.loops[i]).run();
  return changed;
}

} // namespace kiln::ir
