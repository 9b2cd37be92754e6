//===- Reassociation.cpp - Shortens the chains that a loop carries --------===//
//
// In `sum + a + b`, each round waits for two additions, and in `sum + (a + b)` for one. Likewise
// the counters of an unrolled loop's rounds can all start from the first. LLVM does this itself.
//
//===----------------------------------------------------------------------===//

#include "codegen/ir/Emitter.h"
#include "codegen/ir/Uses.h"
#include "codegen/passes/Passes.h"

namespace kiln::ir {
namespace {

bool isCarried(const Node *node, const Block *user) {
  return node->is(Op::Phi) && node->block == user->loop->header;
}

bool isStep(const Node *node) {
  return node->is(Op::Add) && node->rep == Rep::Int && node->inputs[1]->isConstant() &&
         Range{INT16_MIN, INT16_MAX}.contains(node->inputs[1]->imm);
}

class Reassociation : Emitter {
public:
  explicit Reassociation(Graph &graph) : Emitter(graph), uses(graph) {}

  bool run() {
    for (Block *member : graph.blocks)
      if (member->loop != nullptr)
        rewriteBlock(member, [&](Node *node) {
          changed |= regroup(node) || joinSteps(node) || moveStepToOffset(node);
          return append(node);
        });
    return changed;
  }

private:
  bool regroup(Node *node) {
    if (node->rep != Rep::Word32 || !(node->is(Op::Add) || node->is(Op::Xor) || node->is(Op::Or)))
      return false;
    for (size_t side : {0, 1}) {
      const Node *inner = node->inputs[side];
      if (!inner->is(node->op) || inner->block != block || uses[inner->id].size() != 1)
        continue;
      for (size_t innerSide : {0, 1}) {
        if (!isCarried(inner->inputs[innerSide], block))
          continue;
        node->inputs = {inner->inputs[innerSide],
                        emit(node->op, {inner->inputs[1 - innerSide], node->inputs[1 - side]})};
        node->imm = 0;
        return true;
      }
    }
    return false;
  }

  bool joinSteps(Node *node) {
    const Node *inner = isStep(node) ? node->inputs[0] : nullptr;
    if (inner == nullptr || !isStep(inner) || !isCarried(inner->inputs[0], block))
      return false;
    node->inputs = {inner->inputs[0], integer(inner->inputs[1]->imm + node->inputs[1]->imm)};
    return true;
  }

  bool moveStepToOffset(Node *node) {
    bool isIndexed = (node->is(Op::Load) && node->inputs.size() == 2) ||
                     (node->is(Op::Store) && node->inputs.size() == 3);
    const Node *index = isIndexed ? node->inputs[1] : nullptr;
    if (index == nullptr || !isStep(index) || !isCarried(index->inputs[0], block))
      return false;
    node->imm += index->inputs[1]->imm * byteSize(node->width());
    node->inputs[1] = index->inputs[0];
    return true;
  }

  Uses uses;
  bool changed = false;
};

} // namespace

bool reassociate(Graph &graph) {
  return graph.wantsUnrolling && !graph.loops.empty() && Reassociation(graph).run();
}

} // namespace kiln::ir
