//===- MathFunctions.cpp - The functions of Math, in place ----------------===//

#include "codegen/builder/GraphBuilder.h"

namespace kiln::ir {

/// Null for any function that does not round.
Node *GraphBuilder::inlineRounding(std::string_view name, Node *value) {
  using enum FloatOperation;
  if (name != "floor" && name != "ceil" && name != "trunc" && name != "round")
    return nullptr;
  TypeSet predicted = predictedOperand(value);
  if (predicted.is(kIntegerLike))
    return fromInt(toInt(value, predicted));
  Node *number = toFloat(value, predicted);
  Node *rounded = floatUnary(name == "floor" ? Floor : name == "trunc" ? Trunc : Ceil, number);
  if (name == "round")
    rounded = select(less(number, sub(rounded, real(0.5))), sub(rounded, real(1)), rounded);
  return fromFloat(rounded);
}

Node *GraphBuilder::inlineExtreme(bool isMax, std::span<Node *const> values) {
  auto beats = [&](Node *a, Node *b) { return isMax ? less(b, a) : less(a, b); };
  if (std::ranges::all_of(
          values, [&](const Node *value) { return predictedOperand(value).is(types::Integer); })) {
    Node *best = nullptr;
    for (Node *value : values) {
      Node *number = check(Op::UnboxInt, {value}, ExitReason::NotInteger,
                           integerKindsOf(predictedOperand(value)));
      best = best == nullptr ? number : select(beats(number, best), number, best);
    }
    return boxInt(best);
  }

  Node *best = toFloat(values[0], predictedOperand(values[0]));
  for (Node *value : values.subspan(1)) {
    Node *number = toFloat(value, predictedOperand(value));
    // Equal numbers differ at most in the sign of zero, and a sum keeps any NaN.
    Join result(*this);
    result.addIf(invert(either(less(number, best), less(best, number))), BranchHint::Unlikely, [&] {
      Node *bits = emit(isMax ? Op::And : Op::Or,
                        {emit(Op::FloatBits, {number}), emit(Op::FloatBits, {best})});
      return select(equal(number, best), emit(Op::FloatFromBits, {bits}), add(number, best));
    });
    best = result.finish(select(beats(number, best), number, best));
  }
  return fromFloat(best);
}

Node *GraphBuilder::inlineMath(const CallOperands &call, BuiltinId builtin) {
  const BuiltinInfo &info = builtinInfo(builtin);
  const std::vector<Node *> &arguments = call.arguments;
  auto isNumber = [&](const Node *value) { return predictedOperand(value).is(types::Number); };
  if (arguments.empty() || !std::ranges::all_of(arguments, isNumber))
    return nullptr;
  if (info.name == "min" || info.name == "max")
    return inlineExtreme(info.name == "max", arguments);
  if (arguments.size() != info.length)
    return nullptr;

  auto floatAt = [&](size_t i) { return toFloat(arguments[i], predictedOperand(arguments[i])); };
  auto wordAt = [&](size_t i) { return toWord32(arguments[i], predictedOperand(arguments[i])); };
  if (Node *rounded = inlineRounding(info.name, arguments[0]))
    return rounded;
  TypeSet operand = predictedOperand(arguments[0]);
  if (info.name == "abs" && operand.is(kIntegerLike))
    return boxInt(emit(Op::IntAbs, {toIndex(arguments[0], operand)}));
  if (info.name == "abs")
    return fromFloat(floatUnary(FloatOperation::Abs, floatAt(0)), operand);
  if (info.name == "sqrt")
    return fromFloat(floatUnary(FloatOperation::Sqrt, floatAt(0)), operand);
  if (info.name == "fround")
    return fromFloat(floatUnary(FloatOperation::ToSingle, floatAt(0)), operand);
  if (info.name == "imul")
    return fromWord32(emit(Op::Mul, {wordAt(0), wordAt(1)}));
  if (info.name == "clz32")
    return fromWord32(emit(Op::LeadingZeros, {wordAt(0)}));
  if (info.name == "pow")
    return fromFloat(floatArithmetic(Opcode::Pow, floatAt(0), floatAt(1)));
  if (info.effects != BuiltinEffects::NumberFunction)
    return nullptr;

  Node *node =
      make(Op::CallTyped,
           {addressOf(*this, {CodeSymbol::Kind::BuiltinTyped, static_cast<uint32_t>(builtin)})});
  for (size_t i = 0; i < arguments.size(); ++i)
    node->inputs.push_back(floatAt(i));
  node->rep = Rep::Float;
  node->traits = traits::Pure | traits::High;
  node->writes = heaps::None;
  return fromFloat(emit(node), operand);
}

} // namespace kiln::ir
