//===- Iteration.cpp - for-of, for-in and array patterns ------------------===//
//
// An array, typed array or string is its own iterator, with an index for `next`; see
// Opcodes.def. Such a loop becomes a counted one.
//
//===----------------------------------------------------------------------===//

#include "codegen/builder/GraphBuilder.h"
#include "runtime/core/gc/HeapArrays.h"
#include "runtime/core/vm/ForIn.h"

namespace kiln::ir {
namespace {

bool isSelfIterating(TypeSet type) { return type.count() == 1 && type.is(kIndexedTypes); }

Node *loadSecondResult(Emitter &emitter) {
  return emitter.loadAnew(Width::Value, addressOf(emitter, {CodeSymbol::Kind::SecondResult}));
}

} // namespace

void GraphBuilder::translate(const insn::IterOpen &instruction) {
  Node *iterable = reg(instruction.iterable);
  TypeSet type = predictedInput(0, iterable) - types::Nullish;
  if (!isSelfIterating(type)) {
    Node *iterator = callHelper(Helper::IteratorOpen, {iterable});
    frame->registers[instruction.iterator] = iterator;
    frame->registers[instruction.next] = loadSecondResult(*this);
    expectNativeIterator(iterable, type, iterator, reg(instruction.next));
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
  if (stepNativeIterator(instruction))
    return;
  Node *iterator = reg(instruction.iterator);
  TypeSet type = predictedInput(0, iterator);
  if (!isSelfIterating(type)) {
    Node *value = stepGenerically(instruction.iterator, instruction.next);
    finishStepIf(hasType(value, types::Empty), instruction.dst, instruction.done, instruction.next,
                 reg(instruction.next));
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
  if (predictedInput(0, iterator) != types::Array) {
    Node *value = stepGenerically(instruction.iterator, instruction.next);
    frame->registers[instruction.dst] = select(hasType(value, types::Empty), undefined(), value);
    return;
  }
  Node *index = toInt(reg(instruction.next), types::Int32).value;
  guardElements(iterator, types::Array);
  // Then an index past the end reads as undefined, as the iterator's would.
  guardProtector(offsetof(Protectors, arraysInheritNoElements));
  Node *value = getElement(iterator, types::Array, index);
  Node *isPresent = below(index, loadLength(*this, iterator, types::Array));
  frame->registers[instruction.next] =
      boxInt(select(isPresent, add(index, integer(1)), integer(kIterationDone)));
  frame->registers[instruction.dst] = value;
}

void GraphBuilder::translate(const insn::IterClose &instruction) {
  if (isSelfIterating(predictedInput(0, reg(instruction.iterator))))
    guardType(reg(instruction.next), types::Number);
  else if (!reg(instruction.next)->types.is(types::Number))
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

Node *GraphBuilder::translate(const insn::ForInOpen &instruction) {
  return callHelper(Helper::ForInOpen, {reg(instruction.object)}, types::Internal);
}

void GraphBuilder::translate(const insn::ForInStep &instruction) {
  // While the object keeps its shape, the keys need no looking up.
  Node *state = reg(instruction.state);
  HeapId heap = heapId(heaps::Rare);
  Node *shape = load(Width::Length32, kAnyHeap, state, offsetof(ForInState, shape));
  auto stepSlowly = [&] {
    return callHelper(Helper::ForInStep, {state}, types::String | types::Empty);
  };
  Alternatives next(*this);
  next.addIf(equal(shape, integer(0)), stepSlowly);
  Node *object = load(Width::Value, kAnyHeap, state, offsetof(ForInState, object));
  next.addIf(invert(equal(shapeOfHeader(*this, loadHeader(*this, object)), shape)), stepSlowly,
             BranchHint::Unlikely);
  Node *keys = load(Width::Word, kAnyHeap, state, offsetof(ForInState, keys));
  Node *position = load(Width::Length32, heap, state, offsetof(ForInState, position));
  next.addIf(
      invert(less(position, load(Width::Length64, kAnyHeap, keys, offsetof(ValueArray, length)))),
      [&] { return empty(); });
  Node *key = next.finish([&] {
    store(Width::U32, heap, state, offsetof(ForInState, position), add(position, integer(1)));
    Node *name = load(Width::Value, kAnyHeap, keys, sizeof(ValueArray), position);
    name->types = name->predicted = types::String;
    return name;
  });
  finishStepIf(hasType(key, types::Empty), instruction.dst, instruction.done, instruction.dst,
               undefined());
  frame->registers[instruction.dst] = key;
  enumerations[key] = state;
}

/// `object[key]` for the key that a for-in loop has just given, if that is an inline slot of the
/// object that it enumerates; else Empty.
Node *GraphBuilder::tryEnumeratedValue(Node *object, Node *state) {
  Join value(*this);
  auto missUnless = [&](Node *condition) { value.addIf(invert(condition), empty()); };
  missUnless(equal(object, load(Width::Value, kAnyHeap, state, offsetof(ForInState, object))));
  Node *header = loadHeader(*this, object);
  missUnless(equal(shapeOfHeader(*this, header),
                   load(Width::Length32, kAnyHeap, state, offsetof(ForInState, shape))));
  Node *position =
      load(Width::Length32, heapId(heaps::Rare), state, offsetof(ForInState, position));
  missUnless(lessEqual(position,
                       load(Width::Length32, kAnyHeap, state, offsetof(ForInState, inlineCount))));
  // It may be any property, so it is never shared with another load.
  Node *slot = make(Op::Load, {object, position}, Object::kInlineSlotsOffset - sizeof(Value),
                    static_cast<uint32_t>(Width::Value));
  slot->rep = Rep::Tagged;
  slot->traits = traits::Fixed;
  slot->heap = kAnyHeap;
  slot->reads = heaps::All;
  slot->types = types::Any;
  return value.finish(emit(slot));
}

} // namespace kiln::ir
