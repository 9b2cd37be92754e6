//===- Probes.cpp - Leaves the test for a cell to the processor -----------===//
//
// Most guards that a value is a cell only lead up to a check of its header. Reading the header
// of anything else faults, and jit/code/ProbeFaults.cpp then gives zero, which that check
// rejects. So the guard can go, and one against Empty with it. Only a path that is about to exit
// pays for a signal.
//
//===----------------------------------------------------------------------===//

#include "codegen/ir/Emitter.h"
#include "codegen/lower/Lower.h"

#include <optional>
#include <set>

namespace kiln::ir {
namespace {

/// In nodes, from a guard to the check that makes it needless.
constexpr int kMaxProbeDistance = 40;

bool isKindTest(const Node *node) {
  return node->is(Op::HasType) && node->testedTypes().is(kCellTypes) &&
         node->testedTypes() != kCellTypes;
}

/// Each of these exits on Empty.
bool isUnboxing(const Node *node) {
  return node->is(Op::UnboxInt) || node->is(Op::UnboxFloat) || node->is(Op::TruncateValue);
}

/// What a part of the header comes to if that is zero.
std::optional<int64_t> valueForZero(const Node *part, const Node *header) {
  if (part == header)
    return 0;
  if (!part->is(Op::HeaderLayout) && !part->is(Op::Shr) && !part->is(Op::Or))
    return std::nullopt;
  if (valueForZero(part->inputs[0], header) != 0)
    return std::nullopt;
  if (!part->is(Op::Or))
    return 0;
  return part->inputs[1]->isConstant() ? std::optional(part->inputs[1]->imm) : std::nullopt;
}

/// Whether only the header of an object makes it true.
bool needsObject(const Node *condition, const Node *header) {
  switch (condition->op) {
  case Op::IsDenseArray:
    return condition->inputs[0] == header;
  case Op::Or:
    return needsObject(condition->inputs[0], header) && needsObject(condition->inputs[1], header);
  case Op::Equal: {
    std::optional<int64_t> zero = valueForZero(condition->inputs[0], header);
    return zero && condition->inputs[1]->isConstant() && condition->inputs[1]->imm != *zero;
  }
  default:
    return false;
  }
}

/// Follows the code after a guard, as far as nothing relies on that.
class ProbeSearch {
public:
  ProbeSearch(const Node *guard, const Node *value, const std::set<const Node *> &dropped)
      : state(guard->state), dropped(dropped), derived{value} {}

  /// The load, type test or unboxing that can take the guard's place, or null.
  Node *find(const Block *block, size_t position) {
    for (int steps = 0; steps < kMaxProbeDistance; ++steps) {
      Node *node = block->nodes[position++];
      if (node->is(Op::Branch) && probe != nullptr && needsObject(node->inputs[0], probe)) {
        block = block->successors[1];
        position = 0;
      } else if (node->has(traits::Check) && node->state != state) {
        return nullptr;
      } else if (probe != nullptr && rejectsZero(node)) {
        return probe;
      } else if (probe == nullptr && isUnboxing(node) && node->inputs[0] == derived[0]) {
        return node;
      } else if (!mayPass(node)) {
        return nullptr;
      }
    }
    return nullptr;
  }

private:
  bool rejectsZero(const Node *check) const {
    if (check->is(Op::CheckBinding) || check->is(Op::Dispatch))
      return check->inputs[0] == probe;
    return check->is(Op::Guard) &&
           (check->inputs[0] == probe || needsObject(check->inputs[0], probe));
  }

  bool mayPass(Node *node) {
    if (node->has(traits::Effect | traits::Terminator))
      return false;
    auto isDerived = [&](const Node *input) { return std::ranges::count(derived, input) != 0; };
    if (std::ranges::none_of(node->inputs, isDerived))
      return true;
    derived.push_back(node);
    bool readsHeader = node->is(Op::Load) && node->heap == heapId(heaps::Header) &&
                       node->imm == 0 && node->width() == Width::Word;
    // Left over from a guard that has gone.
    if (node->is(Op::HasType) && (node->testedTypes() == kCellTypes || dropped.contains(node)))
      return true;
    if (probe == nullptr && node->inputs[0] == derived[0] && (readsHeader || isKindTest(node))) {
      probe = node;
      return true;
    }
    return (node->traits & ~traits::High) == traits::Pure;
  }

  const Node *state;
  const std::set<const Node *> &dropped;
  /// The value, and all that is computed from it.
  std::vector<const Node *> derived;
  Node *probe = nullptr;
};

/// Of the guards that a probe may replace: for a cell, for an object, or against Empty.
const Node *guardedValue(const Node *guard) {
  const Node *test = guard->inputs[0];
  if (test->is(Op::Not))
    test = test->inputs[0];
  if (!test->is(Op::HasType))
    return nullptr;
  TypeSet passing =
      test == guard->inputs[0] ? test->testedTypes() : types::All - test->testedTypes();
  return passing == kCellTypes || passing == types::AnyObject ||
                 passing == types::All - types::Empty
             ? test->inputs[0]
             : nullptr;
}

} // namespace

void placeProbes(Graph &graph) {
  std::set<const Node *> dropped;
  for (Block *block : graph.blocks) {
    for (size_t position = block->nodes.size(); position-- > 0;) {
      const Node *guard = block->nodes[position];
      if (!guard->is(Op::Guard))
        continue;
      const Node *value = guardedValue(guard);
      Node *test = guard->inputs[0];
      Node *probe =
          value != nullptr ? ProbeSearch(guard, value, dropped).find(block, position + 1) : nullptr;
      // A string passes a test for strings, but not one for objects.
      if (probe != nullptr && probe->is(Op::HasType) && test->is(Op::HasType) &&
          !probe->testedTypes().is(test->testedTypes()))
        probe = nullptr;
      if (probe != nullptr && isUnboxing(probe) && !test->is(Op::Not))
        probe = nullptr;
      if (probe != nullptr) {
        probe->traits |= isUnboxing(probe) ? 0 : traits::Probe;
        block->nodes.erase(block->nodes.begin() + static_cast<ptrdiff_t>(position));
        if (probe->is(Op::HasType))
          probe->aux = types::All.bits();
        // It may have other uses, and must then not rely on an earlier guard that goes too.
        if (isKindTest(test) && test->block == block) {
          test->traits |= traits::Probe;
          dropped.insert(test);
        }
      } else if (isKindTest(test) && test->block == block &&
                 !(TypeSet::fromBits(test->aux) & test->inputs[0]->types).is(kCellTypes)) {
        test->traits |= traits::Probe;
      }
    }
  }
}

} // namespace kiln::ir
