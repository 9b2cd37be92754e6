//===- UserIterators.cpp - Inlines the methods of a program's iterators ---===//
//
// Each return of `next` is followed on its own, so a result that is a literal is taken
// apart before it meets the others, and is never made.
//
//===----------------------------------------------------------------------===//

#include "codegen/builder/GraphBuilder.h"

namespace kiln::ir {

bool GraphBuilder::openUserIterator(const insn::IterOpen &instruction) {
  Node *iterable = reg(instruction.iterable);
  Node *iterator = iterable;
  Node *next = methodOfFreshGenerator(iterable, "next");
  if (next == nullptr) {
    std::optional<Script> target = predictedInput(0, iterable) - types::Nullish == types::Object
                                       ? inlinableTarget({iterable, iterable, {}})
                                       : std::nullopt;
    if (!target)
      return false;
    guardType(iterable, types::Object);
    Node *method = lookUpImplicitly(iterable, tables.symbolValue(symbols::iterator));
    guardCallee(method, {target->function.unit, target->function.index});
    iterator =
        inlineCall({method, iterable, {}}, *target, {Completion::OpenIterator, {undefined()}});
    if (iterator == nullptr)
      return true;
    next = literalProperty(iterator, "next");
    if (next == nullptr || next->types.maybe(types::Number))
      next = methodOfFreshGenerator(iterator, "next");
    if (next == nullptr)
      next = callHelper(Helper::NextMethodOf, {iterator}, types::Any - types::Number);
  }
  frame->registers[instruction.iterator] = iterator;
  frame->registers[instruction.next] = next;
  return true;
}

bool GraphBuilder::stepUserIterator(const insn::IterStep &instruction) {
  Node *next = reg(instruction.next);
  CallOperands call{next, reg(instruction.iterator), {}};
  std::optional<Script> target = inlinableTarget(call);
  if (!target || predictedInput(1, next) != types::Function)
    return false;
  guardCallee(next, {target->function.unit, target->function.index});
  frame->registers[instruction.next] = empty();
  for (Edge &edge : inlineBody(call, *target, {Completion::StepIterator, {next}})) {
    Node *result = merge({std::move(edge)})->front();
    Node *value = literalProperty(result, "value");
    Node *done = literalProperty(result, "done");
    Node *isDone = done != nullptr
                       ? emit(Op::Truthy, {done}, done->predicted.bits(), types::All.bits())
                       : nullptr;
    if (isDone == nullptr || (value == nullptr && !isDone->isConstant(1))) {
      value = callHelper(Helper::UnwrapResult, {result}, types::Any | types::Empty);
      if (TypeSet likely = predictedResult() - types::Undefined; !likely.empty())
        value->predicted = likely;
      isDone = hasType(value, types::Empty);
    }
    leaveStep(instruction, isDone, value, next);
  }
  return true;
}

/// Ends one of the paths through an IterStep. The registers stay as they were, for the others.
void GraphBuilder::leaveStep(const insn::IterStep &instruction, Node *isDone, Node *value,
                             Node *next) {
  std::vector<Node *> registers = frame->registers;
  frame->registers[instruction.dst] = undefined();
  frame->registers[instruction.next] = empty();
  if (isDone->isConstant(1)) {
    addEdge(*frame, instruction.done);
  } else {
    if (!isDone->isConstant())
      finishStepIf(isDone, instruction.dst, instruction.done, instruction.next, empty());
    frame->registers[instruction.dst] = value;
    frame->registers[instruction.next] = next;
    addEdge(*frame, nextOffset());
  }
  frame->registers = std::move(registers);
}

} // namespace kiln::ir
