//===- Elements.cpp - Indexing arrays, typed arrays and strings -----------===//

#include "codegen/builder/GraphBuilder.h"

namespace kiln::ir {
namespace {

/// A site that sees more types than this calls the runtime.
constexpr int kMaxElementTypes = 4;

} // namespace

/// `type` is one of kIndexedTypes.
void GraphBuilder::guardElements(Node *object, TypeSet type) {
  if (type != types::Array) {
    guardType(object, type);
    return;
  }
  guard(hasType(object, kCellTypes), ExitReason::WrongType);
  guard(emit(Op::IsDenseArray, {loadHeader(*this, object)}), ExitReason::NotDense);
}

/// Checks that it has the usual prototype and no named properties.
void GraphBuilder::guardUsualArray(Node *array) {
  guard(hasType(array, kCellTypes), ExitReason::WrongType);
  guard(equal(shapeOfHeader(*this, loadHeader(*this, array)), integer(kArrayShape)),
        ExitReason::WrongShape);
}

Node *GraphBuilder::forEachElementType(Node *object, TypeSet predicted,
                                       const std::function<Node *(TypeSet)> &access) {
  auto accessAs = [&](TypeSet type) {
    guardElements(object, type);
    return access(type);
  };
  if (predicted.count() == 1)
    return accessAs(predicted);
  guard(hasType(object, kCellTypes), ExitReason::WrongType);
  Alternatives result(*this);
  for (; predicted.count() > 1 && block != nullptr;
       predicted = predicted - TypeSet(predicted.first()))
    result.addIf(hasType(object, TypeSet(predicted.first())),
                 [&] { return accessAs(TypeSet(predicted.first())); });
  return result.finish([&] { return accessAs(predicted); });
}

Node *GraphBuilder::getLength(Node *object, TypeSet predicted) {
  return forEachElementType(object, predicted, [&](TypeSet type) {
    if (type.is(types::TypedArray)) {
      // Only a typed array of a subclass, or with properties of its own, can have another length.
      guardProtector(offsetof(Protectors, typedArrayLength));
      guardUsualTypedArray(object, type);
    }
    return boxInt(lengthOf(object, type));
  });
}

void GraphBuilder::guardUsualTypedArray(Node *array, TypeSet type) {
  CellKind kind = kindOfType(type);
  Node *shape = shapeOfHeader(*this, loadHeader(*this, array));
  auto isUsual = [&](bool isBuffer) {
    uint32_t cell = tables.typedArrayHeaderCell(kind, isBuffer);
    return equal(shape, shapeOfHeader(*this, graph.floating(Op::StaticHeader, Rep::Int, cell)));
  };
  Node *isPlain = isUsual(false);
  guard(kind == CellKind::Uint8Array ? either(isPlain, isUsual(true)) : isPlain,
        ExitReason::WrongShape);
}

/// With `mayMiss`, gives -1 past the end; else the index is within the length.
Node *GraphBuilder::charCodeAt(Node *string, Node *index, bool mayMiss) {
  Node *chars = emit(Op::StringChars, {string});
  Node *flags = load(Width::U8, kAnyHeap, string, String::kFlagsOffset);
  Node *isTwoByte = invert(equal(both(flags, integer(String::kTwoByte)), integer(0)));
  if (mayMiss)
    return check(Op::CharCodeIfAny, {string, isTwoByte, chars, index}, ExitReason::OutOfBounds);
  return emit(Op::CharCode, {isTwoByte, chars, index});
}

Node *GraphBuilder::getElement(Node *object, TypeSet type, Node *index) {
  if (type == types::String)
    return emit(Op::CharString, {charCodeAt(object, index, true)});
  bool hasAlwaysHit = compilation.facts.areObserved && predictedResult().is(types::Number) &&
                      !predictedResult().empty();
  bool hasMissed = compilation.facts.areObserved && facts != nullptr &&
                   current().is<insn::GetKeyed>() && facts->result != types::All &&
                   facts->result.maybe(types::Undefined);
  ElementHistory history = hasAlwaysHit ? ElementHistory::Numbers
                           : hasMissed  ? ElementHistory::Missed
                                        : ElementHistory::Unknown;
  Node *element =
      make(Op::GetElement, {object, index, lengthOf(object, type), elementsOf(object, type)},
           static_cast<int64_t>(history), static_cast<uint32_t>(type.first()));
  element->reason = ExitReason::RunsCode;
  if (type != types::Array)
    element->types = types::Number | types::Undefined;
  if (!predictedResult().empty())
    element->predicted = predictedResult();
  return emit(element);
}

void GraphBuilder::setElement(Node *array, Node *index, Node *value, ElementPosition position) {
  check(Op::SetElement, {array, index, value}, ExitReason::OutOfBounds,
        static_cast<int64_t>(position));
}

void GraphBuilder::setTypedElement(Node *array, TypeSet type, Node *index, Node *value,
                                   TypeSet predicted) {
  Width width = elementWidth(type);
  Node *number = nullptr;
  if (repOf(width) == Rep::Float) {
    number = toFloat(value, predicted);
  } else if (type != types::Uint8ClampedArray) {
    number = emit(Op::SignExtend, {toWord32(value, predicted)});
  } else {
    Node *exact = toFloat(value, predicted);
    Node *positive = select(less(real(0), exact), exact, real(0));
    Node *clamped = select(less(positive, real(UINT8_MAX)), positive, real(UINT8_MAX));
    number = emit(Op::FloatToInt, {floatUnary(FloatOperation::RoundToEven, clamped)});
  }
  emit(Op::SetTypedElement,
       {elementsOf(array, type), index, number, below(index, lengthOf(array, type))}, 0,
       static_cast<uint32_t>(width));
}

/// The dense element of an ordinary object; Empty if it has none there.
Node *GraphBuilder::tryOwnElement(Node *object, Node *index) {
  guardType(object, types::Object);
  if (block == nullptr)
    return empty();
  // With no branches, a loop can keep all this. What is read of the object itself goes unused.
  auto orObject = [&](Node *cell) { return select(equal(cell, empty()), object, cell); };
  Node *storage = load(Width::Value, heapId(heaps::Rare), object, offsetof(Object, storage));
  storage->types = types::Internal | types::Empty;
  Node *found =
      load(Width::Value, heapId(heaps::Rare), orObject(storage), offsetof(Storage, elements));
  found->types = types::All;
  Node *elements = select(equal(storage, empty()), empty(), found);
  Node *length =
      select(equal(elements, empty()), integer(0),
             load(Width::U32, heapId(heaps::Length), orObject(elements), offsets::kArrayLength));
  Join element(*this);
  element.addIf(invert(below(index, length)), empty(), BranchHint::Unlikely);
  return element.finish(loadElement(*this, elements, types::Array, index));
}

Node *GraphBuilder::translate(const insn::GetKeyed &instruction) {
  Node *object = reg(instruction.object);
  Node *key = reg(instruction.key);
  if (Node *argument = object->is(Op::VirtualObject) ? getArgument(object, key) : nullptr)
    return argument;
  object = materialized(object);
  return accessProxy(Completion::GetTrap, object, key, nullptr,
                     [&] { return getKeyed(object, key); });
}

Node *GraphBuilder::getKeyed(Node *object, Node *key) {
  if (std::optional<KeyRef> name = literalName(key))
    return getThroughCache(object, *name);
  TypeSet receiver = predictedInput(0, object) - types::Nullish;
  TypeSet keyTypes = predictedInput(1, key);
  if (receiver.is(kIndexedTypes) && receiver.count() <= kMaxElementTypes &&
      keyTypes.is(types::Number)) {
    Node *index = toIndex(key, keyTypes);
    return forEachElementType(object, receiver,
                              [&](TypeSet type) { return getElement(object, type, index); });
  }
  // A number and its text are the same key, as a trap that passes an index on finds.
  if (key->is(Op::CallHelper) && static_cast<Helper>(key->aux) == Helper::NumberToString)
    key = key->input(0);
  bool isPure = facts != nullptr && !facts->mayRunCode && keyTypes.is(types::Primitive);
  Join found(*this);
  if (isPure && receiver == types::Object && keyTypes == types::Int32) {
    Node *element = tryOwnElement(object, toIndex(key, keyTypes));
    found.addIf(invert(hasType(element, types::Empty)), element);
    if (block != nullptr && predictedResult().maybe(types::Undefined))
      found.addIf(
          both(both(lessEqual(integer(0), toIndex(key, keyTypes)),
                    protectorHolds(*this, offsetof(Protectors, noIndexedPrototypes))),
               invert(equal(emit(Op::HeaderLayout, {loadHeader(*this, object)}),
                            word32(Cell::makeHeader(CellKind::Object, kDictionaryLayout))))),
          undefined());
  } else if (auto loop = enumerations.find(key); isPure && loop != enumerations.end()) {
    Node *member = tryEnumeratedValue(object, loop->second);
    found.addIf(invert(hasType(member, types::Empty)), member);
  }
  Node *call =
      makeHelperCall(*this, isPure ? Helper::GetKeyedPure : Helper::GetKeyed, {object, key});
  call->types = types::Any;
  call->imm =
      facts != nullptr && receiver.maybe(types::Array) && keyTypes.maybe(types::Int32) ? 1 : 0;
  Node *value = emit(call);
  if (!isPure)
    return checked(value);
  guard(invert(equal(value, integer(Value::kEmpty))), ExitReason::RunsCode);
  return found.finish(value);
}

/// For a site whose arrays are sometimes sparse.
void GraphBuilder::setElementIfDense(Node *object, Node *index, Node *value,
                                     const std::function<Node *()> &otherwise) {
  Join fits(*this);
  fits.addIf(invert(hasType(object, kCellTypes)), boolean(false));
  fits.addIf(invert(emit(Op::IsDenseArray, {loadHeader(*this, object)})), boolean(false));
  Node *isInside =
      fits.finish(both(below(index, loadLength(*this, object, types::Array)),
                       protectorHolds(*this, offsetof(Protectors, arraysInheritNoElements))));
  Alternatives result(*this);
  result.addIf(isInside, [&] {
    setElement(object, index, value, ElementPosition::Anywhere);
    return undefined();
  });
  result.finish(otherwise);
}

void GraphBuilder::translate(const insn::SetKeyed &instruction) {
  Node *object = reg(instruction.object);
  Node *key = reg(instruction.key);
  Node *value = reg(instruction.value);
  TypeSet receiver = predictedInput(0, object) - types::Nullish;
  TypeSet keyTypes = predictedInput(1, key);
  TypeSet valueTypes = predictedInput(2, value);
  bool converts =
      !receiver.maybe(types::TypedArray) || valueTypes.is(types::Number) ||
      (valueTypes.is(types::Number | types::Boolean) &&
       !receiver.maybe(types::Float32Array | types::Float64Array | types::Uint8ClampedArray));
  if (!receiver.is(types::Array | types::TypedArray) || receiver.count() > kMaxElementTypes ||
      !keyTypes.is(types::Number) || !converts) {
    auto ask = [&] {
      return callHelper(Helper::SetKeyed,
                        {object, key, value, integer(frame->record->isStrict ? 1 : 0)});
    };
    bool hasFailedOften = facts != nullptr && facts->inputs.empty() && key->is(Op::BoxInt);
    if (hasFailedOften || (facts != nullptr && receiver == (types::Array | types::OtherObject) &&
                           keyTypes == types::Int32))
      setElementIfDense(object, toIndex(key, keyTypes), value, ask);
    else
      accessProxy(Completion::SetTrap, object, key, value, ask);
    return;
  }
  Node *index = toIndex(key, keyTypes);
  // A known integer needs no barrier, and suits nearly any array.
  if (receiver == types::Array && valueTypes == types::Int32 && !value->types.is(types::Number))
    value = boxInt(toIndex(value, valueTypes));
  // Then the store cannot move an array's elements, and later accesses can share the check.
  bool staysInside =
      facts != nullptr && !facts->result.maybe(types::Undefined) && !facts->hasOtherTargets;
  forEachElementType(object, receiver, [&](TypeSet type) {
    if (type == types::Array)
      guardProtector(offsetof(Protectors, arraysInheritNoElements));
    if (staysInside && (type == types::Array || compilation.facts.areObserved))
      guard(below(index, lengthOf(object, type)), ExitReason::OutOfBounds);
    if (type == types::Array)
      setElement(object, index, value, ElementPosition::Anywhere);
    else
      setTypedElement(object, type, index, value, valueTypes);
    return undefined();
  });
}

Node *GraphBuilder::translate(const insn::HasProperty &instruction) {
  Node *key = reg(instruction.lhs);
  Node *object = reg(instruction.rhs);
  TypeSet keyTypes = predictedInput(0, key);
  auto ask = [&] { return callHelper(Helper::HasProperty, {key, object}, types::Boolean); };
  bool isOrdinary = predictedInput(1, object) == types::Object;
  // For an object that changes each round, the global cache answers faster than the site's.
  bool changesEachRound = object->is(Op::GetElement) || object->is(Op::Phi);
  if (std::optional<KeyRef> name = literalName(key);
      name && isOrdinary && facts != nullptr && !facts->mayRunCode && !changesEachRound) {
    guardType(object, types::Object);
    return boxBool(hasNamed(object, *name));
  }
  if (Node *answer = testKey(object, key, /*mustBeOwn=*/false))
    return answer;
  if (isOrdinary && keyTypes == types::Int32) {
    Node *element = tryOwnElement(object, toIndex(key, keyTypes));
    // The array methods seldom meet a hole, and their loops gain much from running no other code.
    bool isPure = frame->function.unit == kBuiltinsUnit && facts != nullptr;
    Alternatives result(*this);
    result.addIf(
        invert(hasType(element, types::Empty)), [&] { return tagged(Value::boolean(true)); },
        isPure ? BranchHint::Likely : BranchHint::None);
    return result.finish([&] {
      if (!isPure)
        return ask();
      Node *answer = callHelper(Helper::HasKeyPure, {object, key, integer(0), integer(0)});
      guard(lessEqual(integer(0), answer), ExitReason::RunsCode);
      return boxBool(less(integer(0), answer));
    });
  }
  if (predictedInput(1, object) != types::Array || !keyTypes.is(kIntegerLike))
    return accessProxy(Completion::HasTrap, object, key, nullptr, ask);
  Node *index = toIndex(key, keyTypes);
  guardElements(object, types::Array);
  Join isAbsent(*this);
  isAbsent.addIf(invert(below(index, loadLength(*this, object, types::Array))), nothing(),
                 BranchHint::Unlikely);
  Join isPresent(*this);
  isPresent.addIf(invert(hasType(loadElement(*this, object, types::Array, index), types::Empty)),
                  boolean(true), BranchHint::Usual);
  isAbsent.finish(nothing());
  guardUsualArray(object);
  guardProtector(offsetof(Protectors, arraysInheritNoElements));
  guard(lessEqual(integer(0), index), ExitReason::OutOfBounds);
  return boxBool(isPresent.finish(boolean(false)));
}

} // namespace kiln::ir
