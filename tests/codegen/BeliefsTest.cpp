//===- BeliefsTest.cpp - What --verify-types checks -----------------------===//

#include "codegen/passes/Beliefs.h"

#include "codegen/ir/Helper.h"

#include <gtest/gtest.h>

namespace kiln::ir {
namespace {

/// What the checks of a graph that boxes its one parameter compare that with.
std::vector<Range> checkedRanges(bool checksBeliefs) {
  Graph graph;
  graph.checksBeliefs = checksBeliefs;
  Emitter emitter(graph);
  emitter.block = graph.newBlock();
  Node *parameter = emitter.make(Op::Parameter, {});
  parameter->rep = Rep::Int;
  parameter->range = {3, 9};
  Node *boxed = emitter.emit(Op::BoxInt, {emitter.emit(parameter), emitter.boolean(false)}, 1);
  emitter.terminate(emitter.make(Op::Return, {boxed}));
  checkBeliefs(graph);

  std::vector<Range> ranges;
  graph.forEachNode([&](const Node *node) {
    if (node->is(Op::CallHelper) && node->aux == static_cast<uint32_t>(Helper::VerifyRange) &&
        node->inputs[0] == parameter)
      ranges.push_back({node->inputs[1]->imm, node->inputs[2]->imm});
  });
  return ranges;
}

TEST(Beliefs, OfAValueAndOfItsUserAreBothChecked) {
  EXPECT_EQ(checkedRanges(true), (std::vector<Range>{{3, 9}, kInt32Range}));
}

TEST(Beliefs, CostNothingUnlessAskedFor) { EXPECT_TRUE(checkedRanges(false).empty()); }

} // namespace
} // namespace kiln::ir
