//===- Narrowing.cpp - Uses fewer bits where no use can tell --------------===//
//
// A sign extension costs an instruction, often on the way to an address, while 32-bit
// arithmetic extends by zero for nothing. This runs on the lowered graph, where no range
// analysis needs the wide values any more.
//
//===----------------------------------------------------------------------===//

#include "codegen/ir/Emitter.h"
#include "codegen/ir/Uses.h"
#include "codegen/lower/Lower.h"

#include <ranges>

namespace kiln::ir {
namespace {

constexpr Range kNonNegativeInt32{0, INT32_MAX};

bool isSum(const Node *node) { return node->is(Op::Add) || node->is(Op::Sub); }

bool isSignedComparison(const Node *node) {
  return node->is(Op::Equal) || node->is(Op::Less) || node->is(Op::LessEqual);
}

/// An access is within bounds, and a negative index is above any such length either way.
bool usesAsIndex(const Node *user, const Node *index) {
  if (user->is(Op::Load) || user->is(Op::Store))
    return user->inputs.size() == (user->is(Op::Load) ? 2 : 3) && user->inputs[1] == index &&
           std::ranges::count(user->inputs, index) == 1;
  if (!user->is(Op::Below) || user->inputs[0] != index)
    return false;
  const Node *length = user->inputs[1];
  return (length->is(Op::Load) ? rangeOf(length->width()) : length->range)
      .within(kNonNegativeInt32);
}

class Narrowing : Emitter {
public:
  explicit Narrowing(Graph &graph)
      : Emitter(graph), uses(graph), isInState(graph.nodeCount()), isBypassed(graph.nodeCount()) {}

  void run() {
    graph.forEachNode([&](const Node *node) {
      if (node->state != nullptr && !isInState[node->state->id]) {
        isInState[node->state->id] = true;
        for (const Node *value : node->state->inputs)
          isInState[value->id] = true;
      }
    });
    graph.forEachNode([&](Node *node) {
      if (node->is(Op::And))
        narrowLoad(node);
      else if (node->has(traits::Probe))
        narrowProbe(node);
      else if (isSignedComparison(node))
        narrowComparison(node);
    });
    for (Block *next : std::views::reverse(graph.blocks))
      narrowSums(next);
    graph.forEachNode([&](Node *node) {
      if (node->is(Op::SignExtend) && extendsByZeroForNothing(node->input(0)) && !isSignSeen(node))
        node->op = Op::ZeroExtend;
    });
    for (Block *next : graph.blocks)
      for (Node *phi : next->phis)
        widenIfOnlyExtended(phi);
  }

private:
  template <typename Test> bool allUses(const Node *value, Test &&test) const {
    return !isInState[value->id] && std::ranges::all_of(uses[value->id], test);
  }

  void narrowLoad(Node *mask) {
    Node *load = mask->inputs[0];
    if (mask->inputs[1]->isConstant(UINT8_MAX) && load->is(Op::Load) &&
        load->width() == Width::Word && load->inputs.size() == 1 &&
        allUses(load, [&](const Node *user) { return user == mask; })) {
      load->aux = static_cast<uint32_t>(Width::U8);
      mask->replacement = load;
    }
  }

  /// A back end must not narrow a probe itself.
  void narrowProbe(Node *load) {
    if (load->width() == Width::Word &&
        allUses(load, [](const Node *user) { return user->is(Op::ToWord32); }))
      load->aux = static_cast<uint32_t>(Width::U32);
  }

  /// `(a + b + c) | 0` needs no more than 32 bits at any step.
  void narrowSums(Block *home) {
    auto isTruncated = [&](const Node *user) {
      return user->is(Op::ToWord32) || (user->rep == Rep::Word32 && isSum(user));
    };
    for (size_t position = home->nodes.size(); position-- > 0;) {
      Node *sum = home->nodes[position];
      if (!isSum(sum) || sum->rep != Rep::Int || !allUses(sum, isTruncated))
        continue;
      sum->rep = Rep::Word32;
      sum->imm = 0;
      sum->range = kInt32Range;
      for (Node *user : uses[sum->id])
        for (Node *truncation : user->is(Op::ToWord32) ? std::vector{user} : user->inputs)
          if (truncation->is(Op::ToWord32) && truncation->inputs[0] == sum)
            truncation->replacement = sum;
      for (Node *&operand : sum->inputs) {
        if (operand->isConstant()) {
          operand = word32(operand->imm);
        } else if (operand->is(Op::SignExtend)) {
          operand = bypass(operand);
        } else {
          operand = make(Op::ToWord32, {operand});
          operand->block = home;
          home->nodes.insert(home->nodes.begin() + static_cast<ptrdiff_t>(position), operand);
        }
      }
    }
  }

  /// Otherwise both forms of an operand would need a register.
  void narrowComparison(Node *comparison) {
    auto isNarrow = [&](const Node *operand) {
      return operand->isConstant()
                 ? operand->rep == Rep::Int && kInt32Range.contains(operand->imm)
                 : operand->is(Op::SignExtend) && allUses(operand, isSignedComparison);
    };
    if (std::ranges::all_of(comparison->inputs, isNarrow))
      for (Node *&operand : comparison->inputs)
        operand = operand->isConstant() ? word32(operand->imm) : bypass(operand);
  }

  /// Extending on each path takes the place of a copy there.
  void widenIfOnlyExtended(Node *phi) {
    if (phi->rep != Rep::Word32 || phi->block->isLoopHeader() || isInState[phi->id] ||
        uses[phi->id].size() != 1 || isBypassed[phi->id])
      return;
    Node *extension = uses[phi->id][0];
    if (!extension->is(Op::SignExtend) || extension->block != phi->block)
      return;
    for (size_t i = 0; i < phi->inputs.size(); ++i)
      atEndOf(phi->block->predecessors[i],
              [&] { phi->inputs[i] = emit(Op::SignExtend, {phi->input(i)}); });
    phi->rep = Rep::Int;
    phi->range = kInt32Range;
    extension->replacement = phi;
  }

  /// For a use that wants only the bits that were extended.
  Node *bypass(const Node *extension) {
    isBypassed[extension->inputs[0]->id] = true;
    return extension->inputs[0];
  }

  bool isSignSeen(const Node *extension) const {
    return extension->range.min < 0 &&
           !allUses(extension, [&](const Node *user) { return usesAsIndex(user, extension); });
  }

  Uses uses;
  std::vector<bool> isInState;
  std::vector<bool> isBypassed;
};

} // namespace

void narrowOperations(Graph &graph) { Narrowing(graph).run(); }

} // namespace kiln::ir
