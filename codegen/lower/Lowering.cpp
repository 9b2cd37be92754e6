//===- Lowering.cpp - Replaces each high-level node -----------------------===//

#include "codegen/lower/Lowering.h"

#include "codegen/passes/Passes.h"

#include <cmath>

namespace kiln::ir {

/// Of a cache or an unknown callee, where converting an integer that was to be a double costs 1.
constexpr int64_t kCostOfGenericPath = 8;

void lower(Graph &graph, ProgramTables &tables) {
  lowerStates(graph, tables);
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
  Node *first = node->inputs.empty() ? nullptr : node->inputs[0];
  switch (node->op) {
  case Op::BoxInt:
    return lowerBoxInt(node);
  case Op::BoxFloat:
    return tagDouble(impureBoxes.contains(node) ? select(equal(first, first), first, real(NAN))
                                                : first);
  case Op::BoxBool:
    return either(emit(Op::ZeroExtend, {first}), bits(Value::kFalse));
  case Op::NumberIf:
    return select(first, node->inputs[1], undefined());
  case Op::UnboxInt:
    return lowerUnboxInt(node);
  case Op::ExactInt:
    return exactInt(first, node->imm, node->reason);
  case Op::UnboxFloat:
    return lowerUnboxFloat(node);
  case Op::TruncateValue:
    return lowerTruncateValue(node);
  case Op::TruncateFloat:
    return truncateFloat(first);
  case Op::CheckRange:
    guard(isWithin(first, node->imm, node->aux), node->reason);
    return first;
  case Op::CheckedMul:
    return lowerCheckedMul(node);
  case Op::FloatMod:
    return lowerFloatMod(first, node->inputs[1]);
  case Op::GenericOperator:
    return lowerGenericOperator(node);
  case Op::HasType:
    return testType(first, node->testedTypes(),
                    TypeSet::fromBits(node->aux) & origin(first)->types);
  case Op::Truthy:
    return lowerTruthy(node);
  case Op::StrictEqual:
    return lowerStrictEqual(node);

  case Op::HeaderLayout:
    return emit(Op::ToWord32, {first});
  case Op::IsDenseArray:
    return isDenseKind(both(first, integer(UINT8_MAX)));
  case Op::StoreHeader:
    lowerStoreHeader(first, node->inputs[1]);
    return nothing();
  case Op::CheckBinding:
  case Op::AssumeBinding:
  case Op::CheckAssumptions:
  case Op::CheckConstructor:
  case Op::CheckHolder:
    return lowerBindingCheck(node);
  case Op::CountGenericPath:
    countGenericPath(kCostOfGenericPath);
    return nothing();
  case Op::CountBlock:
    increment(integer(node->imm), 0, 1);
    return nothing();
  case Op::CheckClosure:
    lowerCheckClosure(node);
    return nothing();
  case Op::Dispatch:
    return lowerDispatch(node);
  case Op::HeaderPrototype:
    return lowerHeaderPrototype(first);
  case Op::InstancePrototype:
    return lowerInstancePrototype(node);
  case Op::InheritsFrom:
    return lowerInheritsFrom(node);
  case Op::ReserveStorage:
    return lowerReserveStorage(first, node->imm);
  case Op::Allocate:
    return lowerAllocate(node);
  case Op::StoreField:
    store(Width::Value, node->heap, first, node->imm, node->inputs[1]);
    writeBarrier(first, node->inputs[1], first, node->imm);
    return nothing();
  case Op::GetProperty:
  case Op::GetAnyProperty:
    return lowerCachedGet(node);
  case Op::SetAnyProperty:
    return lowerCachedSet(node);

  case Op::AllocateArray:
    return lowerAllocateArray(node);
  case Op::GetElement:
    return lowerGetElement(node);
  case Op::SetElement:
    lowerSetElement(node);
    return nothing();
  case Op::PopElement:
    return lowerPopElement(node);
  case Op::SetTypedElement:
    when(node->inputs[3], BranchHint::Likely, [&] {
      store(node->width(), heapId(heaps::TypedElements), first, 0, node->inputs[2],
            node->inputs[1]);
    });
    return nothing();
  case Op::StringChars:
    return lowerStringChars(first);
  case Op::CharCode:
    return charCode(first, node->inputs[1], node->inputs[2]);
  case Op::CharCodeIfAny:
    return lowerCharCodeIfAny(node);
  case Op::CharString:
    return lowerCharString(first);

  case Op::CallHelper:
    return node->imm != 0 ? lowerKeyedGet(node)
                          : callHelper(static_cast<Helper>(node->aux), node->inputs);
  case Op::CallGeneric:
    return lowerCallGeneric(node);
  default:
    assert(node->is(Op::CallTyped));
    return lowerCallTyped(node);
  }
}

} // namespace kiln::ir
