//===- Arithmetic.cpp - Operators on numbers, and string addition ---------===//

#include "codegen/builder/GraphBuilder.h"

namespace kiln::ir {
namespace {

/// Converting these to a number or a string runs no program code.
constexpr TypeSet kTruncatable = types::Number | types::Boolean | types::Nullish;

/// Then the strictest check can serve all its uses.
bool isPlainInt32(const Node *value, TypeSet predicted) {
  return predicted == types::Int32 && (value->is(Op::Load) || value->is(Op::Parameter));
}

} // namespace

IntOperand GraphBuilder::toInt(Node *value, TypeSet predicted) {
  if (value->is(Op::BoxInt))
    return {value->input(0), value->input(1)};
  Node *number = check(Op::UnboxInt, {value}, ExitReason::NotInteger, integerKindsOf(predicted));
  return {number, predicted.maybe(types::NegativeZero) ? isNegativeZero(value) : boolean(false)};
}

/// For uses that do not tell the two zeros apart.
Node *GraphBuilder::toIndex(Node *value, TypeSet predicted) {
  if (isPlainInt32(value, predicted))
    return toInt(value, predicted).value;
  bool mayBeWide = predicted.maybe(types::WideInt | types::Double);
  return check(Op::UnboxInt, {value}, ExitReason::NotInteger,
               integer_kinds::NegativeZero | (mayBeWide ? integer_kinds::Wide : 0));
}

Node *GraphBuilder::toFloat(Node *value, TypeSet predicted) {
  return check(Op::UnboxFloat, {value}, ExitReason::NotNumber, predicted.bits());
}

/// For an operand that is converted to a number. It may be a missing element.
void GraphBuilder::replaceUndefinedByNaN(Node *&value, TypeSet &predicted) {
  if (!predicted.maybe(types::Undefined) || !predicted.is(types::Number | types::Undefined))
    return;
  value = select(hasType(value, types::Undefined), tagged(Value::nan()), value);
  predicted = types::Number;
}

void GraphBuilder::replaceBooleanByNumber(Node *&value, TypeSet &predicted) {
  if (predicted != types::Boolean)
    return;
  guardType(value, types::Boolean);
  value =
      boxInt(emit(Op::ZeroExtend, {emit(Op::Truthy, {value}, predicted.bits(), predicted.bits())}));
  predicted = types::Int32;
}

Node *GraphBuilder::toWord32(Node *value, TypeSet predicted) {
  if (isPlainInt32(value, predicted))
    return emit(Op::ToWord32, {toInt(value, predicted).value});
  return check(Op::TruncateValue, {value}, ExitReason::NotNumber, predicted.bits());
}

Node *GraphBuilder::fromInt(IntOperand number) {
  return emit(Op::BoxInt, {number.value, number.isNegativeZero});
}

Node *GraphBuilder::fromFloat(Node *number, TypeSet operands) {
  Node *boxed = emit(Op::BoxFloat, {number});
  return (predictedResult() | operands).is(kIntegerLike) ? fromInt(toInt(boxed, predictedResult()))
                                                         : boxed;
}

Node *GraphBuilder::integerArithmetic(Opcode opcode, IntOperand a, IntOperand b) {
  Node *zero = integer(0);
  auto exact = [&](Node *sum) {
    return check(Op::CheckRange, {sum}, ExitReason::Overflow, integer_kinds::Wide);
  };
  auto isNegative = [&](IntOperand number) {
    return either(less(number.value, zero), number.isNegativeZero);
  };
  switch (opcode) {
  case Opcode::Add:
    return fromInt(
        {exact(emit(Op::Add, {a.value, b.value}, 1)), both(a.isNegativeZero, b.isNegativeZero)});
  case Opcode::Sub:
    return fromInt({exact(emit(Op::Sub, {a.value, b.value}, 1)),
                    both(a.isNegativeZero, both(equal(b.value, zero), invert(b.isNegativeZero)))});
  case Opcode::Mul: {
    // A product that has always been small spares the sums after it their checks.
    bool staysSmall = compilation.facts.areObserved && !facts->hasOtherTargets &&
                      predictedResult().is(types::Int32 | types::NegativeZero);
    Node *product = check(Op::CheckedMul, {a.value, b.value}, ExitReason::Overflow,
                          staysSmall ? 0 : integer_kinds::Wide);
    // Where the product is zero, so is a factor. Only a negative zero makes both negative then.
    bool mayBothBeNegative = !a.isNegativeZero->isConstant(0) || !b.isNegativeZero->isConstant(0);
    Node *signsDiffer = emit(mayBothBeNegative ? Op::Xor : Op::Or, {isNegative(a), isNegative(b)});
    return fromInt({product, both(equal(product, zero), signsDiffer)});
  }
  default: {
    guard(invert(equal(b.value, zero)), ExitReason::DivisionByZero);
    Node *remainder = emit(Op::Rem, {a.value, b.value});
    return fromInt({remainder, both(equal(remainder, zero), isNegative(a))});
  }
  }
}

Node *GraphBuilder::floatArithmetic(Opcode opcode, Node *a, Node *b) {
  switch (opcode) {
  case Opcode::Add:
    return add(a, b);
  case Opcode::Sub:
    return sub(a, b);
  case Opcode::Mul:
    return emit(Op::Mul, {a, b});
  case Opcode::Div:
    return emit(Op::FloatDiv, {a, b});
  case Opcode::Mod:
    return emit(Op::FloatMod, {a, b});
  default:
    return b == real(2) ? emit(Op::Mul, {a, a}) : callHelper(Helper::Power, {a, b});
  }
}

Node *GraphBuilder::buildArithmetic(Opcode opcode, Node *a, TypeSet aTypes, Node *b,
                                    TypeSet bTypes) {
  if (opcode == Opcode::Add && (aTypes.is(types::String) || bTypes.is(types::String))) {
    auto converts = [](TypeSet type) {
      return type.is(types::String | types::Undefined) || type.is(types::Number);
    };
    if (converts(aTypes) && converts(bTypes))
      return callHelper(Helper::ConcatTwo, {stringOf(a, aTypes), stringOf(b, bTypes)},
                        types::String);
  }
  auto isCountable = [](TypeSet type) { return type == types::Boolean || type.is(types::Number); };
  if (isCountable(aTypes) && isCountable(bTypes)) {
    replaceBooleanByNumber(a, aTypes);
    replaceBooleanByNumber(b, bTypes);
  }
  if (!(aTypes | bTypes).is(types::Number | types::Undefined))
    return genericOperator(opcode, a, aTypes, b, bTypes);
  replaceUndefinedByNaN(a, aTypes);
  replaceUndefinedByNaN(b, bTypes);

  bool staysWhole = opcode != Opcode::Div && opcode != Opcode::Pow && facts != nullptr &&
                    (aTypes | bTypes | predictedResult()).is(kIntegerLike);
  if (staysWhole)
    return integerArithmetic(opcode, toInt(a, aTypes), toInt(b, bTypes));
  Node *left = toFloat(a, aTypes);
  return fromFloat(floatArithmetic(opcode, left, toFloat(b, bTypes)), aTypes | bTypes);
}

Node *GraphBuilder::buildBitwise(Opcode opcode, Node *a, TypeSet aTypes, Node *b, TypeSet bTypes) {
  if (!aTypes.is(kTruncatable) || !bTypes.is(kTruncatable))
    return genericOperator(opcode, a, aTypes, b, bTypes);
  Node *left = toWord32(a, aTypes);
  Node *right = toWord32(b, bTypes);
  switch (opcode) {
  case Opcode::BitAnd:
    return fromWord32(both(left, right));
  case Opcode::BitOr:
    return fromWord32(either(left, right));
  case Opcode::BitXor:
    return fromWord32(emit(Op::Xor, {left, right}));
  case Opcode::Shl:
    return fromWord32(emit(Op::Shl, {left, both(right, word32(31))}));
  case Opcode::Sar:
    return fromWord32(emit(Op::Sar, {left, both(right, word32(31))}));
  default:
    return boxInt(emit(Op::ZeroExtend, {emit(Op::Shr, {left, both(right, word32(31))})}));
  }
}

Node *GraphBuilder::buildUnary(Opcode opcode, Node *value) {
  TypeSet predicted = predictedInput(0, value);
  auto number = [&](int32_t constant) { return tagged(Value::int32(constant)); };
  if (opcode == Opcode::ToString && (predicted.is(types::String) || predicted.is(types::Number)))
    return stringOf(value, predicted);
  if (opcode == Opcode::ToPropertyKey && predicted.is(types::String)) {
    guardType(value, types::String);
    return value;
  }
  if (opcode == Opcode::BitNot && predicted.is(kTruncatable))
    return buildBitwise(Opcode::BitXor, value, predicted, number(-1), types::Int32);
  if (!predicted.is(types::Number))
    return genericOperator(opcode, value, predicted, undefined(), types::Undefined);

  switch (opcode) {
  case Opcode::Increment:
  case Opcode::Decrement:
    return buildArithmetic(Opcode::Add, value, predicted,
                           number(opcode == Opcode::Increment ? 1 : -1), types::Int32);
  case Opcode::Negate:
    if (predicted.is(kIntegerLike)) {
      IntOperand operand = toInt(value, predicted);
      return fromInt({emit(Op::Sub, {integer(0), operand.value}, 1),
                      both(equal(operand.value, integer(0)), invert(operand.isNegativeZero))});
    }
    return fromFloat(floatUnary(FloatOperation::Negate, toFloat(value, predicted)), predicted);
  default:
    return value->types.is(types::Number) ? value : speculateNumber(value, predicted);
  }
}

/// For a value that is predicted to be a string or undefined, or else a number.
Node *GraphBuilder::stringOf(Node *value, TypeSet predicted) {
  if (predicted.maybe(types::Undefined)) {
    value = select(hasType(value, types::Undefined),
                   staticValue(tables.textValue("undefined"), types::String), value);
    predicted = types::String;
  }
  guardType(value, predicted.is(types::String) ? types::String : types::Number);
  return predicted.is(types::String) ? value
                                     : callHelper(Helper::NumberToString, {value}, types::String);
}

Node *GraphBuilder::genericOperator(Opcode opcode, Node *a, TypeSet aTypes, Node *b,
                                    TypeSet bTypes) {
  if (Node *result = buildBigIntOperator(opcode, a, aTypes, b, bTypes))
    return result;
  Node *node = make(Op::GenericOperator, {a, b}, static_cast<int64_t>(opcode));
  if (opcode >= Opcode::LooseEqual && opcode <= Opcode::GreaterEqual)
    node->types = types::Boolean;
  else if (opcode == Opcode::ToString)
    node->types = types::String;
  else
    node->types = types::Primitive;
  if ((aTypes | bTypes).is(types::Primitive)) {
    // With no object to call back into, the operator changes nothing.
    guardType(a, aTypes.maybe(kCellTypes) ? types::Primitive : types::Any - kCellTypes);
    guardType(b, bTypes.maybe(kCellTypes) ? types::Primitive : types::Any - kCellTypes);
    node->traits = traits::Fixed | traits::High;
    node->writes = heaps::None;
  }
  return checked(emit(node));
}

Node *GraphBuilder::translate(const insn::Concat &instruction) {
  return callHelper(Helper::Concat, regs(instruction.parts), types::String);
}

} // namespace kiln::ir
