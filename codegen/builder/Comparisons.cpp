//===- Comparisons.cpp - Equality, order, typeof and truth ----------------===//

#include "codegen/builder/GraphBuilder.h"
#include "frontend/bytecode/TypeOfNames.h"

namespace kiln::ir {
namespace {

bool isObjectOrNothing(TypeSet predicted) {
  return predicted.is(types::AnyObject | types::Nullish) && predicted.maybe(types::AnyObject);
}

} // namespace

Node *GraphBuilder::compareNumbers(Op op, Node *a, TypeSet aTypes, Node *b, TypeSet bTypes) {
  bool areWhole = (aTypes | bTypes).is(kIntegerLike);
  Node *left = areWhole ? toIndex(a, aTypes) : toFloat(a, aTypes);
  return emit(op, {left, areWhole ? toIndex(b, bTypes) : toFloat(b, bTypes)});
}

Node *GraphBuilder::buildComparison(Opcode opcode, Node *a, Node *b) {
  TypeSet aTypes = predictedInput(0, a);
  TypeSet bTypes = predictedInput(1, b);
  if (opcode == Opcode::StrictEqual || opcode == Opcode::LooseEqual)
    if (Node *matches = compareTypeName(a, b))
      return boxBool(matches);
  if (opcode == Opcode::StrictEqual)
    return boxBool(buildStrictEqual(a, aTypes, b, bTypes));
  if (opcode == Opcode::LooseEqual)
    return buildLooseEqual(a, aTypes, b, bTypes);
  if ((aTypes | bTypes).is(types::Number | types::Undefined)) {
    replaceUndefinedByNaN(a, aTypes);
    replaceUndefinedByNaN(b, bTypes);
  }
  if (!(aTypes | bTypes).is(types::Number) &&
      !(aTypes | bTypes).is(types::String | types::Undefined))
    return genericOperator(opcode, a, aTypes, b, bTypes);

  if (opcode == Opcode::Greater || opcode == Opcode::GreaterEqual) {
    std::swap(a, b);
    std::swap(aTypes, bTypes);
  }
  Op op = opcode == Opcode::Less || opcode == Opcode::Greater ? Op::Less : Op::LessEqual;
  if (aTypes.is(types::Number))
    return boxBool(compareNumbers(op, a, aTypes, b, bTypes));
  Alternatives result(*this);
  for (auto [operand, predicted] : {std::pair(a, aTypes), std::pair(b, bTypes)})
    if (predicted.maybe(types::Undefined))
      // The other operand still has to be converted.
      result.addIf(
          hasType(operand, types::Undefined),
          [&] {
            guardType(operand == a ? b : a, types::String | types::Undefined);
            return tagged(Value::boolean(false));
          },
          BranchHint::Unlikely);
  return result.finish([&] { return boxBool(emit(op, {compareStrings(a, b), integer(0)})); });
}

/// Gives an Int with the sign of their order.
Node *GraphBuilder::compareStrings(Node *a, Node *b) {
  guardType(a, types::String);
  guardType(b, types::String);
  auto isLiteralCharacter = [](const Node *value) {
    return value->is(Op::CharString) && value->inputs[0]->isConstant() &&
           value->inputs[0]->imm <= UINT8_MAX;
  };
  Join order(*this);
  Node *other = isLiteralCharacter(a) ? b : a;
  if ((isLiteralCharacter(a) || isLiteralCharacter(b)) && !other->is(Op::CharString))
    order.addIf(equal(loadLength(*this, other, types::String), integer(1)), BranchHint::Likely,
                [&] {
                  Node *code = charCodeAt(other, integer(0), false);
                  return other == a ? sub(code, b->inputs[0]) : sub(a->inputs[0], code);
                });
  return order.finish(callHelper(Helper::CompareStrings, {a, b}));
}

Node *GraphBuilder::buildStrictEqual(Node *a, TypeSet aTypes, Node *b, TypeSet bTypes) {
  if ((aTypes | bTypes).is(types::Number))
    return compareNumbers(Op::Equal, a, aTypes, b, bTypes);
  // A field is seldom missing, and one guard then serves all the cases of a switch.
  for (Node *operand : {a, b})
    if ((aTypes | bTypes) == types::String && (operand->is(Op::Load) || operand->is(Op::Parameter)))
      guardType(operand, types::String);
  return emit(Op::StrictEqual, {a, b}, (aTypes | bTypes).bits());
}

Node *GraphBuilder::buildLooseEqual(Node *a, TypeSet aTypes, Node *b, TypeSet bTypes) {
  if (b->types.is(types::Nullish) && isObjectOrNothing(aTypes))
    return boxBool(invert(isPresent(a, kCellTypes)));
  if (a->types.is(types::Nullish) || b->types.is(types::Nullish))
    return boxBool(both(hasType(a, types::Nullish), hasType(b, types::Nullish)));
  TypeSet operands = aTypes | bTypes;
  if (operands.is(types::Number))
    return boxBool(compareNumbers(Op::Equal, a, aTypes, b, bTypes));
  for (TypeSet family : {types::String, types::Boolean, types::AnyObject}) {
    if (!operands.is(family))
      continue;
    guardType(a, family);
    guardType(b, family);
    return boxBool(family == types::String ? buildStrictEqual(a, aTypes, b, bTypes) : equal(a, b));
  }
  // Null and undefined equal only each other.
  for (TypeSet family : {types::AnyObject, types::String, types::Boolean, types::Number}) {
    if (!operands.is(family | types::Nullish))
      continue;
    guardType(a, family | types::Nullish);
    guardType(b, family | types::Nullish);
    Node *isSame =
        family == types::AnyObject ? equal(a, b) : buildStrictEqual(a, aTypes, b, bTypes);
    return boxBool(either(isSame, both(hasType(a, types::Nullish), hasType(b, types::Nullish))));
  }
  return genericOperator(Opcode::LooseEqual, a, aTypes, b, bTypes);
}

Node *GraphBuilder::buildTypeOfIs(Node *value, TypeName name) {
  static constexpr TypeSet kTypes[] = {
      types::Undefined, (types::AnyObject - types::Function) | types::Null,
      types::Boolean,   types::Number,
      types::String,    types::Symbol,
      types::BigInt,    types::Function};
  return hasType(value, kTypes[static_cast<size_t>(name)]);
}

/// Null unless it compares a result of `typeof` that was kept in a variable with a type's name.
Node *GraphBuilder::compareTypeName(const Node *typeName, const Node *literal) {
  auto text = literalStrings.find(literal);
  if (text == literalStrings.end() || !typeName->is(Op::CallHelper) ||
      static_cast<Helper>(typeName->aux) != Helper::TypeOf)
    return nullptr;
  const auto *name = std::ranges::find(
      kTypeOfNames, compilation.images[text->second.unit].utf8(text->second.string));
  return name != std::end(kTypeOfNames)
             ? buildTypeOfIs(typeName->inputs[0], static_cast<TypeName>(name - kTypeOfNames))
             : nullptr;
}

Node *GraphBuilder::translate(const insn::InstanceOf &instruction) {
  Node *value = reg(instruction.lhs);
  Node *constructor = reg(instruction.rhs);
  if (facts == nullptr || facts->mayRunCode || predictedInput(1, constructor) != types::Function)
    return callHelper(Helper::Operator,
                      {integer(static_cast<int64_t>(Opcode::InstanceOf)), value, constructor},
                      types::Boolean);
  bool isWatched = facts->watchedHolder != kNone && !constructor->is(Op::Allocate);
  if (!isWatched)
    guardType(constructor, types::Function);
  Node *prototype =
      isWatched ? getPrototypeFromHolder(constructor) : getWatchedPrototype(constructor);
  if (prototype == nullptr)
    prototype = check(Op::InstancePrototype, {constructor}, ExitReason::RunsCode);
  return boxBool(check(Op::InheritsFrom, {value, prototype}, ExitReason::RunsCode));
}

Node *GraphBuilder::truthy(Node *value) {
  TypeSet predicted = predictedInput(0, value);
  if (isObjectOrNothing(predicted))
    return isPresent(value, types::AnyObject);
  return emit(Op::Truthy, {value}, predicted.bits(), types::All.bits());
}

Node *GraphBuilder::translate(const insn::Not &instruction) {
  return boxBool(invert(truthy(reg(instruction.src))));
}

Node *GraphBuilder::translate(const insn::TypeOf &instruction) {
  return callHelper(Helper::TypeOf, {reg(instruction.src)}, types::String);
}

Node *GraphBuilder::translate(const insn::TypeOfIs &instruction) {
  return boxBool(buildTypeOfIs(reg(instruction.src), static_cast<TypeName>(instruction.type)));
}

/// Exits unless the value is of `type`, null or undefined. The uses of the former then need not
/// test for a cell again.
Node *GraphBuilder::isPresent(Node *value, TypeSet type) {
  if (value->types.is(type | types::Nullish))
    return invert(hasType(value, types::Nullish));
  stateForCheck();
  Join present(*this);
  present.addIf(hasType(value, kCellTypes), BranchHint::None, [&] {
    guardType(value, type);
    return boolean(true);
  });
  guardType(value, types::Nullish);
  return present.finish(boolean(false));
}

} // namespace kiln::ir
