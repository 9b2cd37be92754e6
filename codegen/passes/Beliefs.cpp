//===- Beliefs.cpp - Run-time checks of what the optimizer believes -------===//

#include "codegen/passes/Beliefs.h"

#include "codegen/ir/RuntimeAccess.h"

namespace kiln::ir {
namespace {

class BeliefChecks : Emitter {
public:
  using Emitter::Emitter;

  void run() {
    for (Block *next : graph.blocks) {
      std::vector<Node *> unchecked = next->phis;
      rewriteBlock(next, [&](Node *node) {
        // A call would overwrite the registers that the parameters arrive in.
        if (!node->is(Op::Parameter)) {
          for (Node *value : std::exchange(unchecked, {}))
            checkResult(value);
          checkInputs(node);
        }
        unchecked.push_back(node);
        return append(node);
      });
    }
  }

private:
  void checkResult(Node *node) {
    // The types of this call hold once a guard has ruled out that it failed.
    bool mayFail =
        node->is(Op::CallHelper) && node->aux == static_cast<uint32_t>(Helper::GetKeyedPure);
    if (node->rep == Rep::Tagged)
      checkBelief(*this, node, node->types | (mayFail ? types::Empty : types::None), node->op);
    else if (node->rep == Rep::Int || node->rep == Rep::Word32)
      checkBelief(*this, node, node->range, node->op);
  }

  void checkInputs(const Node *node) {
    for (Node *input : node->inputs)
      if (input->is(Op::StaticValue))
        checkResult(input);
    auto expect = [&](size_t input, auto believed) {
      checkBelief(*this, node->inputs[input], believed, node->op);
    };
    switch (node->op) {
    case Op::HasType:
    case Op::Truthy:
      expect(0, TypeSet::fromBits(node->aux));
      break;
    case Op::BoxInt:
      expect(0, node->imm == 1 ? kInt32Range : kSafeRange);
      break;
    case Op::CheckRange: {
      Range allowed = rangeOfKinds(node->imm);
      expect(0, Range{(node->aux & proven_bounds::Lower) != 0 ? allowed.min : INT64_MIN,
                      (node->aux & proven_bounds::Upper) != 0 ? allowed.max : INT64_MAX});
      break;
    }
    case Op::StringChars:
    case Op::CharCodeIfAny:
      expect(0, types::String);
      break;
    case Op::GetElement:
      expect(0, TypeSet(static_cast<ValueType>(node->aux)));
      break;
    case Op::SetElement:
    case Op::PopElement:
      expect(0, types::Array);
      break;
    case Op::StoreHeader:
    case Op::ReserveStorage:
      expect(0, types::AnyObject);
      break;
    default:
      break;
    }
  }
};

} // namespace

void checkBelief(Emitter &emitter, Node *value, TypeSet believed, Op believer) {
  if (!emitter.graph.checksBeliefs || believed == types::All)
    return;
  emitter.emit(makeHelperCall(
      emitter, Helper::VerifyType,
      {value, emitter.integer(believed.bits()), emitter.integer(static_cast<int64_t>(believer))}));
}

void checkBelief(Emitter &emitter, Node *value, Range believed, Op believer) {
  if (!emitter.graph.checksBeliefs || believed == Range{} || value->isConstant())
    return;
  Node *wide = value->rep == Rep::Word32 ? emitter.emit(Op::SignExtend, {value}) : value;
  emitter.emit(makeHelperCall(emitter, Helper::VerifyRange,
                              {wide, emitter.integer(believed.min), emitter.integer(believed.max),
                               emitter.integer(static_cast<int64_t>(believer))}));
}

bool checkBeliefs(Graph &graph) {
  if (graph.checksBeliefs)
    BeliefChecks(graph).run();
  return graph.checksBeliefs;
}

} // namespace kiln::ir
