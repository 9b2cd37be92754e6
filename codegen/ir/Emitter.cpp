//===- Emitter.cpp - Appends nodes to a block, simplifying as it goes -----===//

#include "codegen/ir/Emitter.h"

#include <cmath>

namespace kiln::ir {

TypeSet typeOfConstant(Value value) {
  if (value.isNumber()) {
    double number = value.asNumber();
    if (number == 0 && std::signbit(number))
      return types::NegativeZero;
    if (number != std::trunc(number) || std::abs(number) > kMaxExactInteger)
      return types::Double;
    return kInt32Range.contains(static_cast<int64_t>(number)) ? types::Int32 : types::WideInt;
  }
  if (value.isBoolean())
    return types::Boolean;
  if (value.isNull())
    return types::Null;
  if (value.isUndefined())
    return types::Undefined;
  return value.isEmpty() ? types::Empty : types::All;
}

namespace {

/// The types that follow from the op alone.
void setTypes(Node *node) {
  switch (node->op) {
  case Op::BoxInt:
    node->types = types::Integer;
    if (!node->inputs[1]->isConstant(0))
      node->types |= types::NegativeZero;
    break;
  case Op::BoxFloat:
    node->types = types::Number;
    break;
  case Op::BoxBool:
    node->types = types::Boolean;
    break;
  case Op::CharString:
    node->types = types::String;
    if (node->inputs[0]->is(Op::CharCodeIfAny))
      node->types |= types::Undefined;
    break;
  default:
    break;
  }
  TypeSet likely = node->predicted & node->types;
  node->predicted = likely.empty() ? node->types : likely;
}

} // namespace

Node *Graph::constant(Rep rep, int64_t bits) {
  Node *node = floating(Op::Constant, rep, bits);
  node->range = {bits, bits};
  // Whoever makes the constant of a cell gives it its type.
  if (rep == Rep::Tagged && !std::bit_cast<Value>(bits).isCell())
    node->types = node->predicted = typeOfConstant(std::bit_cast<Value>(bits));
  return node;
}

Node *Emitter::make(Op op, std::span<Node *const> inputs, int64_t imm, uint32_t aux) {
  Node *node = graph.newNode(op, inputs, imm, aux);
  node->site = site;
  node->types = types::Any;
  return node;
}

Node *Emitter::emit(Node *node) {
  for (Node *&input : node->inputs)
    input = input->resolved();
  if (Node *simpler = fold(*this, node))
    return simpler;
  if (node->has(traits::Check) && node->state == nullptr)
    node->state = stateForCheck();
  setTypes(node);
  return append(node);
}

Node *Emitter::append(Node *node) {
  node->block = block;
  block->nodes.push_back(node);
  if (node->has(traits::Terminator))
    block = nullptr;
  return node;
}

Node *Emitter::check(Op op, std::initializer_list<Node *> inputs, ExitReason reason, int64_t imm,
                     uint32_t aux) {
  Node *node = make(op, inputs, imm, aux);
  node->reason = reason;
  return emit(node);
}

void Emitter::guard(Node *condition, ExitReason reason) { check(Op::Guard, {condition}, reason); }

Node *Emitter::select(Node *condition, Node *ifTrue, Node *ifFalse) {
  Node *node = make(Op::Select, {condition, ifTrue, ifFalse});
  node->rep = ifTrue->rep;
  node->types = ifTrue->types | ifFalse->types;
  return emit(node);
}

Node *Emitter::speculateNumber(Node *value, TypeSet predicted) {
  if (predicted.maybe(types::Double))
    return emit(Op::BoxFloat,
                {check(Op::UnboxFloat, {value}, ExitReason::NotNumber, predicted.bits())});
  Node *number = check(Op::UnboxInt, {value}, ExitReason::NotInteger, integerKindsOf(predicted));
  bool isSigned = predicted.maybe(types::NegativeZero);
  return emit(Op::BoxInt, {number, isSigned ? isNegativeZero(value) : boolean(false)});
}

Node *Emitter::load(Width width, HeapId heap, Node *base, int64_t offset, Node *index) {
  Node *node = make(Op::Load, {base}, offset, static_cast<uint32_t>(width));
  if (index != nullptr)
    node->inputs.push_back(index);
  node->rep = repOf(width);
  node->heap = heap;
  node->types = types::All;
  if (heap == kAnyHeap)
    node->reads = heaps::None;
  return emit(node);
}

Node *Emitter::loadAnew(Width width, Node *address) {
  Node *node = make(Op::Load, {address}, 0, static_cast<uint32_t>(width));
  node->rep = repOf(width);
  node->traits = traits::Fixed;
  node->heap = heapId(heaps::Bookkeeping);
  node->types = types::All;
  return emit(node);
}

void Emitter::store(Width width, HeapId heap, Node *base, int64_t offset, Node *value,
                    Node *index) {
  Node *node = make(Op::Store, {base}, offset, static_cast<uint32_t>(width));
  if (index != nullptr)
    node->inputs.push_back(index);
  node->inputs.push_back(value);
  node->heap = heap;
  emit(node);
}

void Emitter::terminate(Node *terminator, std::span<Block *const> successors) {
  for (Block *successor : successors) {
    block->successors.push_back(successor);
    successor->predecessors.push_back(block);
  }
  Emitter::append(terminator);
}

std::pair<Block *, Block *> Emitter::branch(Node *condition, BranchHint hint) {
  Block *targets[] = {graph.newBlock(), graph.newBlock()};
  terminate(make(Op::Branch, {condition}, static_cast<int64_t>(hint)), targets);
  return {targets[0], targets[1]};
}

std::vector<Block *> Emitter::switchOn(Node *index, size_t count) {
  std::vector<Block *> targets(count + 1);
  std::ranges::generate(targets, [&] { return graph.newBlock(); });
  terminate(make(Op::Switch, {index}), targets);
  return targets;
}

void Emitter::jump(Block *target, Node *targetState) {
  Node *node = make(Op::Jump, {});
  node->state = targetState;
  terminate(node, {&target, 1});
}

void Emitter::exit(ExitReason reason, Node *exitState) {
  Node *node = make(Op::Exit, {});
  node->reason = reason;
  node->state = exitState;
  terminate(node);
}

void Emitter::handOver(Block *original, std::vector<Block *> successors) {
  block->successors = std::move(successors);
  for (Block *successor : block->successors)
    std::ranges::replace(successor->predecessors, original, block);
}

void Join::add(Node *value, Node *stateAfter) {
  if (emitter.block != nullptr)
    paths.push_back({std::exchange(emitter.block, nullptr), value, stateAfter});
}

Node *Join::finish() {
  if (paths.empty())
    return nullptr;
  if (paths.size() == 1) {
    emitter.block = paths[0].block;
    return paths[0].value;
  }
  Block *joined = emitter.graph.newBlock();
  std::vector<Node *> values;
  for (const Path &path : paths) {
    emitter.block = path.block;
    emitter.jump(joined, path.state);
    values.push_back(path.value);
  }
  emitter.block = joined;
  return mergeValues(emitter.graph, joined, values);
}

Node *mergeValues(Graph &graph, Block *block, std::span<Node *const> values) {
  if (std::ranges::all_of(values, [&](const Node *value) { return value == values[0]; }))
    return values[0];
  Node *phi = graph.newPhi(block, values[0]->rep);
  phi->inputs.assign(values.begin(), values.end());
  phi->types = phi->predicted = types::None;
  for (const Node *value : values) {
    phi->types |= value->types;
    phi->predicted |= value->predicted;
  }
  return phi;
}

} // namespace kiln::ir
