//===- ForIn.cpp - for-in loops, and reads by the keys that they give -----===//

#include "runtime/core/vm/ForIn.h"
#include "codegen/builder/GraphBuilder.h"
#include "runtime/core/gc/HeapArrays.h"

namespace kiln::ir {

Node *GraphBuilder::translate(const insn::ForInOpen &instruction) {
  Node *object = reg(instruction.object);
  Node *state = callHelper(Helper::ForInOpen, {object}, types::Internal);
  if (predictedInput(0, object) == types::Array)
    arrayEnumerations.insert(state);
  return state;
}

void GraphBuilder::translate(const insn::ForInStep &instruction) {
  Node *state = reg(instruction.state);
  HeapId heap = heapId(heaps::Rare);
  auto field = [&](Width width, size_t offset) {
    return load(width, kAnyHeap, state, static_cast<int64_t>(offset));
  };
  Node *object = field(Width::Value, offsetof(ForInState, object));
  Node *position = load(Width::Length32, heap, state, offsetof(ForInState, position));
  Join slow(*this);
  Join next(*this);
  auto slowUnless = [&](Node *condition, BranchHint hint) {
    slow.addIf(invert(condition), nothing(), hint);
  };
  auto finishIf = [&](Node *isDone) {
    finishStepIf(isDone, instruction.dst, instruction.done, instruction.dst, undefined());
  };
  auto giveKey = [&](Node *passed) {
    store(Width::U32, heap, state, offsetof(ForInState, position), passed);
    Node *key = load(Width::Value, kAnyHeap, field(Width::Word, offsetof(ForInState, keys)),
                     sizeof(ValueArray) - sizeof(Value), passed);
    key->types = key->predicted = types::String;
    frame->registers[instruction.dst] = key;
    enumerations[key] = {state, passed};
  };
  if (arrayEnumerations.contains(state)) {
    Node *isIndex = less(position, field(Width::Length32, offsetof(ForInState, elementCount)));
    // With no call in the loop, its checks of the array are made once.
    if (compilation.facts.areObserved && facts != nullptr && !facts->hasOtherTargets) {
      finishIf(invert(less(position, field(Width::Length32, offsetof(ForInState, count)))));
      guard(isIndex, ExitReason::OutOfBounds);
      guard(emit(Op::IsDenseArray, {loadHeader(*this, object)}), ExitReason::NotDense);
      guard(below(position, loadLength(*this, object, types::Array)), ExitReason::OutOfBounds);
      guard(invert(hasType(loadElement(*this, object, types::Array, position), types::Empty)),
            ExitReason::OutOfBounds);
      return giveKey(emit(Op::Add, {position, integer(1)}, 1));
    }
    slowUnless(isIndex, BranchHint::Unusual);
    slowUnless(invert(hasType(tryDenseElement(object, position), types::Empty)),
               BranchHint::Unlikely);
  } else {
    // While the object keeps its shape, the keys need no looking up.
    Node *shape = field(Width::Length32, offsetof(ForInState, shape));
    slowUnless(invert(equal(shape, integer(0))), BranchHint::Unusual);
    slowUnless(equal(shapeOfHeader(*this, loadHeader(*this, object)), shape), BranchHint::Unlikely);
    finishIf(invert(less(position, field(Width::Length32, offsetof(ForInState, count)))));
  }
  next.add(emit(Op::Add, {position, integer(1)}, 1));
  slow.finish();
  finishIf(
      hasType(callHelper(Helper::ForInStep, {state}, types::String | types::Empty), types::Empty));
  giveKey(next.finish(load(Width::Length32, heap, state, offsetof(ForInState, position))));
}

/// Empty for a hole, past the end, or if the array is no longer dense.
Node *GraphBuilder::tryDenseElement(Node *array, Node *index) {
  Join element(*this);
  element.addIf(invert(emit(Op::IsDenseArray, {loadHeader(*this, array)})), empty(),
                BranchHint::Unlikely);
  element.addIf(invert(below(index, loadLength(*this, array, types::Array))), empty(),
                BranchHint::Unlikely);
  return element.finish(loadElement(*this, array, types::Array, index));
}

/// Whether it is the object of the loop, and is sure to have each key of that as its own.
Node *GraphBuilder::keepsEnumeratedKeys(Node *object, Node *state) {
  return both(equal(object, load(Width::Value, kAnyHeap, state, offsetof(ForInState, object))),
              equal(shapeOfHeader(*this, loadHeader(*this, object)),
                    load(Width::Length32, kAnyHeap, state, offsetof(ForInState, shape))));
}

/// `object[key]` for the key that a for-in loop has just given, if that is an element or an inline
/// slot of the object that it enumerates; else Empty.
Node *GraphBuilder::tryEnumeratedValue(Node *object, EnumeratedKey key) {
  auto [state, position] = key;
  Join value(*this);
  auto missUnless = [&](Node *condition) {
    value.addIf(invert(condition), empty(), BranchHint::Unusual);
  };
  missUnless(equal(object, load(Width::Value, kAnyHeap, state, offsetof(ForInState, object))));
  if (arrayEnumerations.contains(state)) {
    missUnless(lessEqual(
        position, load(Width::Length32, kAnyHeap, state, offsetof(ForInState, elementCount))));
    return value.finish(tryDenseElement(object, sub(position, integer(1))));
  }
  missUnless(equal(shapeOfHeader(*this, loadHeader(*this, object)),
                   load(Width::Length32, kAnyHeap, state, offsetof(ForInState, shape))));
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
