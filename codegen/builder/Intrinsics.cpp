//===- Intrinsics.cpp - The intrinsics that hot builtins use --------------===//

#include "codegen/builder/GraphBuilder.h"
#include "runtime/builtins/js/ScriptSupport.h"

namespace kiln::ir {

Node *GraphBuilder::translate(const insn::CallIntrinsic &instruction) {
  std::vector<Node *> inputs = regs(instruction.arguments);
  if (Node *result = buildIntrinsic(static_cast<Intrinsic>(instruction.intrinsic), inputs))
    return result;
  inputs.insert(inputs.begin(), integer(instruction.intrinsic));
  return callHelper(Helper::Intrinsic, inputs, types::All);
}

Node *GraphBuilder::newArrayOfLength(Node *length, TypeSet predicted) {
  if (length == undefined() || length == tagged(Value::int32(0)))
    return newArray({});
  return callHelper(Helper::NewArrayOfLength, {toIndex(length, predicted)}, types::Array);
}

/// Null if the runtime must do it.
Node *GraphBuilder::buildIntrinsic(Intrinsic intrinsic, const std::vector<Node *> &arguments) {
  if (arguments.empty())
    return nullptr;
  Node *first = arguments[0];
  auto predicted = [&](size_t i) { return predictedInput(i, arguments[i]); };
  auto isLength = [&](size_t i) { return predicted(i).is(kIntegerLike); };
  auto passIf = [&](TypeSet expected, Node *result) -> Node * {
    if (!predicted(0).is(expected))
      return nullptr;
    guardType(first, expected);
    return result;
  };
  switch (intrinsic) {
  case Intrinsic::ThisObject:
    return passIf(types::AnyObject, first);
  case Intrinsic::RequireCallable:
    return passIf(types::Function, undefined());
  case Intrinsic::RequireIteratorResult:
    return passIf(types::AnyObject, undefined());
  case Intrinsic::GetIterator:
    return predicted(0) == types::OtherObject ? iteratorOfIterator(first) : nullptr;
  case Intrinsic::IsObject:
    return boxBool(hasType(first, types::AnyObject));
  case Intrinsic::IsArray:
    if (predicted(0).maybe(types::OtherObject | types::Function))
      return nullptr;
    guardType(first, predicted(0) == types::Array
                         ? types::Array
                         : types::Any - types::OtherObject - types::Function);
    return boxBool(hasType(first, types::Array));
  case Intrinsic::ToLength: {
    if (!isLength(0))
      return nullptr;
    Node *number = toIndex(first, predicted(0));
    guard(less(number, integer(kMaxExactInteger)), ExitReason::Overflow);
    return boxInt(select(less(number, integer(0)), integer(0), number));
  }
  case Intrinsic::ArraySpeciesCreate:
    if (predicted(0) == types::Object && isLength(1)) {
      guardType(first, types::Object);
      return newArrayOfLength(arguments[1], predicted(1));
    }
    if (predicted(0) != types::Array || !isLength(1))
      return nullptr;
    guardUsualArray(first);
    guardProtector(offsetof(Protectors, arraySpecies));
    return newArrayOfLength(arguments[1], predicted(1));
  case Intrinsic::ArrayConstruct:
    if (predictedResult() != types::Array || (arguments[1] != undefined() && !isLength(1)))
      return nullptr;
    guard(equal(first, staticValue(tables.intrinsicValue(IntrinsicId::Array), types::Function)),
          ExitReason::WrongCallee);
    return newArrayOfLength(arguments[1], predicted(1));
  case Intrinsic::DefineElement: {
    if (predicted(0) != types::Array || !isLength(1))
      return nullptr;
    Node *index = toIndex(arguments[1], predicted(1));
    guardElements(first, types::Array);
    if (first->is(Op::CallHelper) && static_cast<Helper>(first->aux) == Helper::NewArrayOfLength)
      guard(below(index, loadLength(*this, first, types::Array)), ExitReason::OutOfBounds);
    setElement(first, index, arguments[2], ElementPosition::Anywhere);
    return undefined();
  }
  case Intrinsic::CursorAdvance:
    return boxBool(invert(equal(callHelper(Helper::AdvanceCursor, {first}), integer(0))));
  case Intrinsic::CursorKey:
  case Intrinsic::CursorValue:
    return load(Width::Value, heapId(heaps::Collections), first,
                intrinsic == Intrinsic::CursorKey ? offsetof(ScriptCursor, key)
                                                  : offsetof(ScriptCursor, value));
  case Intrinsic::Await:
    return callHelper(Helper::Await, arguments);
  case Intrinsic::AsyncResolve:
    return resolveAsyncFunction(first, arguments[1]);
  case Intrinsic::PublishExport:
    callHelper(Helper::PublishExport, {first, toIndex(arguments[1], types::Int32)});
    return undefined();
  case Intrinsic::DerivedResult:
    if (first != undefined())
      return nullptr;
    checkInitialized(arguments[1]);
    return arguments[1];
  case Intrinsic::CheckThisUnbound:
    guard(hasType(first, types::Empty), ExitReason::WrongType);
    return undefined();
  default:
    return nullptr;
  }
}

} // namespace kiln::ir
