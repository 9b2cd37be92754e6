//===- Lowering.cpp - Replaces each high-level node -----------------------===//

#include "codegen/lower/Lowering.h"

#include "codegen/passes/Passes.h"

namespace kiln::ir {

void lower(Graph &graph, ProgramTables &tables) {
  lowerStates(graph, tables);
  placeProbes(graph);
  // Boxes that only exits used are dead now.
  eliminateDeadCode(graph);
  sinkConversions(graph);
  Lowering(graph, tables).run();
  graph.resolve();
  analyzeControlFlow(graph);
  simplifyPhis(graph);
  graph.resolve();
  if (threadJumps(graph))
    analyzeControlFlow(graph);
  eliminateDeadCode(graph);
  narrowOperations(graph);
  graph.resolve();
  eliminateDeadCode(graph);
}

void Lowering::run() {
  findImpureFloats();
  graph.forEachNode([&](Node *node) {
    if (node->is(Op::BoundValue) || node->is(Op::BoundHeader))
      boundReads[node->inputs[0]].push_back(node);
  });

  std::vector<Block *> blocks = graph.blocks;
  for (Block *next : blocks)
    for (Node *phi : next->phis)
      for (size_t i = 0; i < phi->inputs.size(); ++i)
        atEndOf(next->predecessors[i], [&] { phi->inputs[i] = placed(phi->inputs[i]); });

  for (Block *next : blocks)
    rewriteBlock(next, [&](Node *node) {
      for (Node *&input : node->inputs)
        input = placed(input);
      // What it narrows may have just turned out to be an extension.
      if (node->is(Op::ToWord32))
        return emit(node);
      if (node->is(Op::Rem) || node->is(Op::UnsignedRem))
        if (Node *remainder = lowerRemainderOfSum(node))
          return remainder;
      if (!node->has(traits::High))
        return append(node);
      Node *result = lowerNode(node);
      if (node->rep == Rep::Tagged && !result->isConstant())
        origins.emplace(result, node);
      return result;
    });
}

/// A guard of an outcome that has just been merged goes on each path, which spares the merge.
Node *Lowering::append(Node *node) {
  if (!node->is(Op::Guard))
    return Emitter::append(node);
  Block *joined = block;
  bool isInverted = node->inputs[0]->is(Op::Not);
  Node *outcome = isInverted ? node->inputs[0]->input(0) : node->inputs[0];
  auto isOfThisBlock = [&](Node *value) { return value->resolved()->block == joined; };
  if (!outcome->is(Op::Phi) || outcome->block != joined || joined->isLoopHeader() ||
      std::ranges::any_of(joined->nodes, [](const Node *other) { return !other->is(Op::Not); }) ||
      std::ranges::any_of(node->state->inputs, isOfThisBlock))
    return Emitter::append(node);
  for (size_t i = 0; i < outcome->inputs.size(); ++i)
    atEndOf(joined->predecessors[i], [&] {
      state = node->state;
      site = node->site;
      guard(isInverted ? invert(outcome->input(i)) : outcome->input(i), node->reason);
    });
  block = joined;
  return nothing();
}

/// An entry of a table is loaded where it is used: that costs no register in between.
Node *Lowering::placed(Node *value) {
  if (value->is(Op::StaticHeader))
    return loadCell(value->imm);
  if (!value->is(Op::StaticValue))
    return value;
  Node *loaded = loadValue(value->imm);
  origins.emplace(loaded, value);
  return loaded;
}

const Node *Lowering::origin(const Node *value) const {
  auto found = origins.find(value);
  return found == origins.end() ? value : found->second;
}

Node *Lowering::lowerNode(Node *node) {
  for (auto lowerIfKnown :
       {&Lowering::lowerNumberOp, &Lowering::lowerTypeTest, &Lowering::lowerShapeOp,
        &Lowering::lowerObjectOp, &Lowering::lowerElementOp})
    if (Node *result = (this->*lowerIfKnown)(node))
      return result;
  return lowerCall(node);
}

} // namespace kiln::ir
