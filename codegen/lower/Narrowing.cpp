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

namespace kiln::ir {
namespace {

constexpr Range kNonNegativeInt32{0, INT32_MAX};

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
  explicit Narrowing(Graph &graph) : Emitter(graph), uses(graph), isInState(graph.nodeCount()) {}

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
      else if (isSignedComparison(node))
        narrowComparison(node);
    });
    graph.forEachNode([&](Node *node) {
      if (node->is(Op::SignExtend) && extendsByZeroForNothing(node->inputs[0]) && !isSignSeen(node))
        node->op = Op::ZeroExtend;
    });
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

  /// Otherwise both forms of an operand would need a register.
  void narrowComparison(Node *comparison) {
    auto isNarrow = [&](const Node *operand) {
      return operand->isConstant()
                 ? operand->rep == Rep::Int && kInt32Range.contains(operand->imm)
                 : operand->is(Op::SignExtend) && allUses(operand, isSignedComparison);
    };
    if (std::ranges::all_of(comparison->inputs, isNarrow))
      for (Node *&operand : comparison->inputs)
        operand = operand->isConstant() ? word32(operand->imm) : operand->inputs[0];
  }

  bool isSignSeen(const Node *extension) const {
    return extension->range.min < 0 &&
           !allUses(extension, [&](const Node *user) { return usesAsIndex(user, extension); });
  }

  Uses uses;
  std::vector<bool> isInState;
};

} // namespace

void narrowOperations(Graph &graph) { Narrowing(graph).run(); }

} // namespace kiln::ir
