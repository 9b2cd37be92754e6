//===- Iteration.cpp - for-of and array patterns --------------------------===//
//
// An array, typed array or string is its own iterator, with an index for `next`; see
// Opcodes.def. Such a loop becomes a counted one.
//
//===----------------------------------------------------------------------===//

#include "codegen/builder/GraphBuilder.h"

namespace kiln::ir {
namespace {

bool isSelfIterating(TypeSet type) { return type.count() == 1 && type.is(kIndexedTypes); }

Node *loadSecondResult(Emitter &emitter) {
  return emitter.loadAnew(Width::Value, addressOf(emitter, {CodeSymbol::Kind::SecondResult}));
}

} // namespace

void GraphBuilder::translate(const insn::IterOpen &instruction) {
  Node *iterable = reg(instruction.iterable);
  TypeSet type = predictedInput(0, iterable) - (types::Primitive - types::String);
  if (!isSelfIterating(type)) {
    if (openNativeIterator(instruction, type) || openUserIterator(instruction))
      return;
    Node *iterator = callHelper(Helper::IteratorOpen, {iterable});
    frame->registers[instruction.iterator] = iterator;
    frame->registers[instruction.next] = loadSecondResult(*this);
    return;
  }
  guardElements(iterable, type);
  if (type == types::Array) {
    guardUsualArray(iterable);
    guardProtector(offsetof(Protectors, arrayIteration));
  } else if (type == types::String) {
    guardProtector(offsetof(Protectors, stringIteration));
  } else {
    guardUsualTypedArray(iterable, type);
    guardProtector(offsetof(Protectors, typedArrayIteration));
  }
  frame->registers[instruction.iterator] = iterable;
  frame->registers[instruction.next] = tagged(Value::int32(0));
}

/// Gives the value, or Empty.
Node *GraphBuilder::stepGenerically(Reg iterator, Reg next) {
  countIfInferred();
  Node *call = makeHelperCall(*this, Helper::IteratorStep, {reg(iterator), reg(next)});
  call->types = types::Any | types::Empty;
  call->predicted = predictedResult() - types::Undefined;
  Node *value = emit(call);
  frame->registers[next] = loadSecondResult(*this);
  return checked(value);
}

void GraphBuilder::finishStepIf(Node *isDone, Reg destination, uint32_t target, Reg next,
                                Node *finalNext, const std::function<void()> &beforeLeaving) {
  auto [done, goesOn] = branch(isDone);
  std::vector<Node *> registers = frame->registers;
  block = done;
  bool hadEffect = instructionHadEffect;
  if (beforeLeaving)
    beforeLeaving();
  frame->registers[next] = finalNext;
  frame->registers[destination] = undefined();
  addEdge(*frame, target);
  frame->registers = std::move(registers);
  instructionHadEffect = hadEffect;
  block = goesOn;
}

void GraphBuilder::translate(const insn::IterStep &instruction) {
  Node *iterator = reg(instruction.iterator);
  if (const NativeIterator *native = openedNatively(iterator)) {
    Node *value = stepNatively(iterator, *native, [&](Node *isDone, const auto &beforeLeaving) {
      finishStepIf(isDone, instruction.dst, instruction.done, instruction.next, empty(),
                   beforeLeaving);
    });
    frame->registers[instruction.dst] = value;
    return;
  }
  if (stepGenerator(instruction) || stepUserIterator(instruction))
    return;
  TypeSet type = predictedInput(0, iterator);
  if (!isSelfIterating(type)) {
    Node *next = reg(instruction.next);
    Node *value = stepGenerically(instruction.iterator, instruction.next);
    finishStepIf(hasType(value, types::Empty), instruction.dst, instruction.done, instruction.next,
                 reg(instruction.next));
    if (!next->types.maybe(types::Number))
      frame->registers[instruction.next] = next;
    frame->registers[instruction.dst] = value;
    return;
  }

  Node *index = toInt(reg(instruction.next), types::Int32).value;
  guardElements(iterator, type);
  Node *length = loadLength(*this, iterator, type);
  // A typed array that is detached or out of bounds has no length, and the runtime throws.
  auto checkBounds = [&] {
    if (!type.is(types::TypedArray))
      return;
    Join join(*this);
    join.addIf(equal(length, integer(0)), BranchHint::Unlikely, [&] {
      return callHelper(Helper::IteratorStep, {iterator, reg(instruction.next)},
                        types::Any | types::Empty);
    });
    join.finish(tagged(Value::empty()));
  };
  finishStepIf(invert(below(index, length)), instruction.dst, instruction.done, instruction.next,
               tagged(Value::int32(kIterationDone)), checkBounds);
  if (type == types::String) {
    stepString(instruction, index);
    return;
  }
  Node *value = getElement(iterator, type, index);
  if (TypeSet present = value->predicted - types::Undefined; !present.empty())
    value->predicted = present;
  frame->registers[instruction.next] = boxInt(emit(Op::Add, {index, integer(1)}, 1));
  frame->registers[instruction.dst] = value;
}

Node *GraphBuilder::codePointAt(Node *string, Node *index) {
  Node *unit = charCodeAt(string, index, false);
  Join codePoint(*this);
  codePoint.addIf(equal(both(unit, integer(0xFC00)), integer(0xD800)), BranchHint::Unlikely,
                  [&] { return callHelper(Helper::CodePointAt, {string, index}); });
  return codePoint.finish(unit);
}

void GraphBuilder::stepString(const insn::IterStep &instruction, Node *index) {
  Node *code = codePointAt(reg(instruction.iterator), index);
  Node *width = select(less(code, integer(0x10000)), integer(1), integer(2));
  frame->registers[instruction.next] = boxInt(emit(Op::Add, {index, width}, 1));
  frame->registers[instruction.dst] = emit(Op::CharString, {code});
}

void GraphBuilder::translate(const insn::IterTake &instruction) {
  Node *iterator = reg(instruction.iterator);
  if (const NativeIterator *native = openedNatively(iterator)) {
    Node *value = takeNatively(iterator, *native);
    if (value == nullptr)
      return;
    instructionHadEffect = true;
    Node *isDone = hasType(value, types::Empty);
    frame->registers[instruction.next] = select(isDone, empty(), reg(instruction.next));
    frame->registers[instruction.dst] = select(isDone, undefined(), value);
    return;
  }
  if (predictedInput(0, iterator) != types::Array) {
    Node *value = stepGenerically(instruction.iterator, instruction.next);
    frame->registers[instruction.dst] = select(hasType(value, types::Empty), undefined(), value);
    return;
  }
  Node *index = toInt(reg(instruction.next), types::Int32).value;
  guardElements(iterator, types::Array);
  // Then an index past the end reads as undefined, as the iterator's would.
  guardProtector(offsetof(Protectors, arraysInheritNoElements));
  Node *isPresent = below(index, loadLength(*this, iterator, types::Array));
  if (facts != nullptr && !predictedResult().maybe(types::Undefined) && !facts->hasOtherTargets) {
    guard(isPresent, ExitReason::OutOfBounds);
    isPresent = boolean(true);
  }
  Node *value = getElement(iterator, types::Array, index);
  frame->registers[instruction.next] =
      boxInt(select(isPresent, add(index, integer(1)), integer(kIterationDone)));
  frame->registers[instruction.dst] = value;
}

void GraphBuilder::translate(const insn::IterClose &instruction) {
  if (const NativeIterator *native = openedNatively(reg(instruction.iterator)))
    guardOriginalMethods(reg(instruction.iterator), *native);
  else if (isSelfIterating(predictedInput(0, reg(instruction.iterator))))
    guardType(reg(instruction.next), types::Number);
  else if (!reg(instruction.next)->types.is(types::Number | types::Empty) &&
           !(knownFunctions.contains(reg(instruction.next)) &&
             closeFreshGenerator(reg(instruction.iterator))))
    execute(current());
}

bool GraphBuilder::closesNothing(const Activation &activation, const HandlerRecord &handler) const {
  if (handler.kind != HandlerKind::IteratorClose)
    return false;
  uint32_t offset = handler.target + sizeof(insn::Catch);
  Instruction close = activation.image.instruction(*activation.record, offset);
  return close.is<insn::IterClose>() &&
         activation.registers[close.as<insn::IterClose>().next]->types.is(types::Number) &&
         activation.image.instruction(*activation.record, offset + close.size()).is<insn::Throw>();
}

} // namespace kiln::ir
