//===- Numbers.cpp - Boxing, unboxing and checked arithmetic --------------===//

#include "codegen/lower/Lowering.h"

#include <cmath>

namespace kiln::ir {

/// A NaN from a typed array can have any payload, and arithmetic passes that on. Boxed as it is,
/// it could look like another kind of value.
void Lowering::findImpureFloats() {
  std::vector<bool> isImpure(graph.nodeCount());
  for (bool changed = true; changed;) {
    changed = false;
    graph.forEachNode([&](const Node *node) {
      bool inherits = std::ranges::any_of(node->inputs, [&](const Node *input) {
        return (input->rep == Rep::Float || input->is(Op::FloatBits) ||
                node->is(Op::FloatFromBits)) &&
               isImpure[input->id];
      });
      bool isSource = node->rep == Rep::Float && (node->is(Op::Load) || node->is(Op::Parameter));
      if (!isImpure[node->id] && (inherits || isSource))
        changed = isImpure[node->id] = true;
    });
  }
  graph.forEachNode([&](const Node *node) {
    if (node->is(Op::BoxFloat) && isImpure[node->id])
      impureBoxes.insert(node);
  });
}

Node *Lowering::tagInt32(Node *number) {
  return either(emit(Op::ZeroExtend, {emit(Op::ToWord32, {number})}), bits(Value::kInt32Tag));
}

Node *Lowering::tagDouble(Node *number) {
  return sub(emit(Op::FloatBits, {number}), bits(Value::kInt32Tag));
}

/// Without a branch, which the top bit of a hash would mispredict.
Node *Lowering::tagInteger(Node *number) {
  return select(isWithin(number, 0), tagInt32(number), tagDouble(emit(Op::IntToFloat, {number})));
}

Node *Lowering::isWithin(Node *number, int64_t kinds, uint32_t provenBounds) {
  Range range = rangeOfKinds(kinds);
  if (provenBounds == proven_bounds::Lower)
    return lessEqual(number, integer(range.max));
  if (provenBounds == proven_bounds::Upper)
    return lessEqual(integer(range.min), number);
  if (range == kInt32Range)
    return equal(int32Of(number), number);
  return below(sub(number, integer(range.min)), integer(range.max - range.min));
}

Node *Lowering::lowerBoxInt(const Node *node) {
  Node *number = node->inputs[0];
  Join boxed(*this);
  boxed.addIf(node->inputs[1], bits(Value::fromDouble(-0.0).bits()), BranchHint::Unlikely);
  if (node->imm == 0 && !number->is(Op::SignExtend) && number->range.within(kUint32Range))
    return boxed.finish(tagInteger(number));
  if (node->imm == 0 && !number->is(Op::SignExtend))
    boxed.addIf(invert(isWithin(number, 0)), BranchHint::Unlikely,
                [&] { return tagDouble(emit(Op::IntToFloat, {number})); });
  return boxed.finish(tagInt32(number));
}

static bool isRounded(const Node *number) {
  auto operation = static_cast<FloatOperation>(number->aux);
  return number->is(Op::FloatUnary) &&
         (operation == FloatOperation::Floor || operation == FloatOperation::Ceil ||
          operation == FloatOperation::Trunc);
}

Node *Lowering::exactInt(Node *number, int64_t kinds, ExitReason reason) {
  Node *whole = emit(Op::FloatToInt, {number});
  bool acceptsNegativeZero = (kinds & integer_kinds::NegativeZero) != 0;
  if (!isRounded(number)) {
    Node *back = emit(Op::IntToFloat, {whole});
    guard(acceptsNegativeZero ? equal(back, number)
                              : equal(emit(Op::FloatBits, {back}), emit(Op::FloatBits, {number})),
          reason);
  } else if (!acceptsNegativeZero) {
    guard(invert(equal(emit(Op::FloatBits, {number}), integer(INT64_MIN))), reason);
  }
  // This also rejects NaN and the infinities.
  guard(isWithin(whole, kinds), reason);
  return whole;
}

Node *Lowering::lowerUnboxInt(const Node *node) {
  Node *value = node->inputs[0];
  Join number(*this);
  if ((node->imm & integer_kinds::Wide) != 0) {
    // Anything that is not a number reads as a NaN.
    number.addIf(invert(isInt32(value)), BranchHint::Unlikely,
                 [&] { return exactInt(doubleOf(value), node->imm, node->reason); });
    return number.finish(int32Of(value));
  }
  // Merged in 32 bits, since many uses want no more.
  number.addIf(invert(isInt32(value)), BranchHint::Unlikely, [&] {
    Node *whole = callHelper(Helper::ExactInteger, {value, integer(node->imm)});
    guard(invert(equal(whole, integer(INT64_MIN))), node->reason);
    return emit(Op::ToWord32, {whole});
  });
  return emit(Op::SignExtend, {number.finish(emit(Op::ToWord32, {value}))});
}

Node *Lowering::lowerUnboxFloat(const Node *node) {
  Node *value = node->inputs[0];
  TypeSet predicted = node->testedTypes();
  Join number(*this);
  BranchHint hint = predicted.maybe(types::Double) ? BranchHint::Unlikely : BranchHint::Likely;
  Node *unshifted = unshift(value);
  number.addIf(invert(isDoubleBits(unshifted)), hint, [&] {
    guard(isInt32(value), node->reason);
    // An array that has held a fraction holds its integers as doubles too. So this one never has.
    if (hint == BranchHint::Unlikely && graph.genericPathCell != kNone &&
        (origin(value)->is(Op::GetElement) || value->heap == heapId(heaps::Elements)))
      countGenericPath(1);
    return emit(Op::IntToFloat, {int32Of(value)});
  });
  return number.finish(emit(Op::FloatFromBits, {unshifted}));
}

Node *Lowering::truncateFloat(Node *number) {
  Node *whole = emit(Op::FloatToInt, {number});
  Join word(*this);
  word.addIf(equal(whole, integer(INT64_MIN)), BranchHint::Unlikely, [&] {
    Node *boxed = tagDouble(select(equal(number, number), number, real(0)));
    return callHelper(Helper::TruncateSlow, {boxed});
  });
  return emit(Op::ToWord32, {word.finish(whole)});
}

Node *Lowering::lowerTruncateValue(const Node *node) {
  Node *value = node->inputs[0];
  Join word(*this);
  word.addIf(isInt32(value), BranchHint::Likely, [&] { return emit(Op::ToWord32, {value}); });
  if (node->testedTypes().maybe(types::WideInt | types::Double))
    word.addIf(isNumber(value), BranchHint::Likely, [&] { return truncateFloat(doubleOf(value)); });
  if (node->testedTypes().maybe(types::Undefined))
    word.addIf(equal(value, integer(Value::kUndefined)), word32(0), BranchHint::Likely);
  Node *whole = callHelper(Helper::TruncateSlow, {value});
  guard(invert(equal(whole, integer(INT64_MIN))), node->reason);
  return word.finish(emit(Op::ToWord32, {whole}));
}

Node *Lowering::lowerCheckedMul(const Node *node) {
  guard(invert(emit(Op::MulOverflows, {node->inputs[0], node->inputs[1]})), node->reason);
  Node *product = emit(Op::Mul, {node->inputs[0], node->inputs[1]}, 1);
  guard(isWithin(product, node->imm), node->reason);
  return product;
}

/// As in `(i + 1) % length`, a sum is seldom twice the divisor. Null for any other remainder.
Node *Lowering::lowerRemainderOfSum(Node *node) {
  Node *sum = node->inputs[0];
  Node *divisor = node->inputs[1];
  const Node *terms = sum->is(Op::ToWord32) ? sum->input(0) : sum;
  auto isProduct = [](const Node *term) {
    return (term->is(Op::ToWord32) ? term->input(0) : term)->is(Op::Mul);
  };
  if (!terms->is(Op::Add) || isProduct(terms->input(0)) || isProduct(terms->input(1)) ||
      divisor->isConstant())
    return nullptr;
  Op compare = node->is(Op::Rem) ? Op::Less : Op::Below;
  Node *reduced = select(emit(compare, {sum, divisor}), sum, sub(sum, divisor));
  Join divided(*this);
  divided.addIf(invert(emit(compare, {reduced, divisor})), nothing(), BranchHint::Unusual);
  if (node->is(Op::Rem))
    divided.addIf(less(reduced, graph.constant(sum->rep, 0)), nothing(), BranchHint::Unusual);
  Join remainder(*this);
  remainder.add(reduced);
  divided.finish();
  return remainder.finish(append(graph.clone(node)));
}

/// Most remainders of doubles are of whole numbers, such as a product that has passed 2^53.
Node *Lowering::lowerFloatMod(Node *a, Node *b) {
  auto withSignOfDividend = [&](Node *rest) {
    Node *sign = both(emit(Op::FloatBits, {a}), integer(INT64_MIN));
    return emit(Op::FloatFromBits, {either(emit(Op::FloatBits, {rest}), sign)});
  };
  if (int exponent = 0; b->isConstant() && std::frexp(b->floatValue(), &exponent) == 0.5 &&
                        exponent > 0 && exponent < 64) {
    // By a power of two, no step rounds.
    Node *quotient =
        floatUnary(FloatOperation::Trunc, emit(Op::Mul, {a, real(1 / b->floatValue())}));
    return withSignOfDividend(sub(a, emit(Op::Mul, {quotient, b})));
  }
  Node *magnitude = floatUnary(FloatOperation::Abs, a);
  Node *dividend = emit(Op::FloatToInt, {magnitude});
  Node *divisor = emit(Op::FloatToInt, {b});
  auto isWhole = [&](Node *whole, Node *number) {
    return equal(emit(Op::FloatBits, {emit(Op::IntToFloat, {whole})}),
                 emit(Op::FloatBits, {number}));
  };
  Join remainder(*this);
  remainder.addIf(
      both(isWhole(dividend, magnitude), both(less(integer(0), divisor), isWhole(divisor, b))),
      BranchHint::Likely, [&] {
        return withSignOfDividend(
            emit(Op::IntToFloat, {emit(Op::UnsignedRem, {dividend, divisor})}));
      });
  return remainder.finish(callHelper(Helper::Remainder, {a, b}));
}

void Lowering::addNumberPaths(Join &result, Opcode opcode, Node *a, Node *b) {
  bool isStep = opcode == Opcode::Increment || opcode == Opcode::Decrement;
  if (isStep)
    b = bits(Value::int32(1).bits());
  if (opcode == Opcode::Greater || opcode == Opcode::GreaterEqual)
    std::swap(a, b);
  static constexpr std::pair<Opcode, Op> kOps[] = {{Opcode::Add, Op::Add},
                                                   {Opcode::Increment, Op::Add},
                                                   {Opcode::Sub, Op::Sub},
                                                   {Opcode::Decrement, Op::Sub},
                                                   {Opcode::BitAnd, Op::And},
                                                   {Opcode::BitOr, Op::Or},
                                                   {Opcode::BitXor, Op::Xor},
                                                   {Opcode::LooseEqual, Op::Equal},
                                                   {Opcode::Less, Op::Less},
                                                   {Opcode::Greater, Op::Less},
                                                   {Opcode::LessEqual, Op::LessEqual},
                                                   {Opcode::GreaterEqual, Op::LessEqual}};
  const auto *found = std::ranges::find(kOps, opcode, &std::pair<Opcode, Op>::first);
  if (opcode == Opcode::ToNumber || opcode == Opcode::ToNumeric)
    result.addIf(isNumber(a), a, BranchHint::Likely);
  if (found == std::end(kOps))
    return;
  result.addIf(isInt32(both(a, b)), BranchHint::None, [&] {
    Node *outcome = emit(found->second, {int32Of(a), int32Of(b)});
    if (outcome->rep == Rep::Bool)
      return either(emit(Op::ZeroExtend, {outcome}), bits(Value::kFalse));
    return tagInteger(outcome);
  });
}

Node *Lowering::lowerGenericOperator(const Node *node) {
  auto opcode = static_cast<Opcode>(node->imm);
  Node *a = node->inputs[0];
  Node *b = node->inputs[1];
  Join result(*this);
  if (origin(a)->types.maybe(types::Number) &&
      origin(b)->types.maybe(types::Number | types::Undefined))
    addNumberPaths(result, opcode, a, b);
  return result.finish(opcode == Opcode::Add
                           ? callHelper(Helper::Add, {a, b})
                           : callHelper(Helper::Operator, {integer(node->imm), a, b}));
}

Node *Lowering::lowerNumberOp(Node *node) {
  Node *first = node->inputs.empty() ? nullptr : node->inputs[0];
  switch (node->op) {
  case Op::BoxInt:
    return lowerBoxInt(node);
  case Op::BoxFloat:
    return tagDouble(impureBoxes.contains(node) ? select(equal(first, first), first, real(NAN))
                                                : first);
  case Op::BoxBool:
    return either(emit(Op::ZeroExtend, {first}), bits(Value::kFalse));
  case Op::NumberIf:
    return select(first, node->inputs[1], undefined());
  case Op::UnboxInt:
    return lowerUnboxInt(node);
  case Op::ExactInt:
    return exactInt(first, node->imm, node->reason);
  case Op::UnboxFloat:
    return lowerUnboxFloat(node);
  case Op::TruncateValue:
    return lowerTruncateValue(node);
  case Op::TruncateFloat:
    return truncateFloat(first);
  case Op::CheckRange:
    guard(isWithin(first, node->imm, node->aux), node->reason);
    return first;
  case Op::CheckedMul:
    return lowerCheckedMul(node);
  case Op::FloatMod:
    return lowerFloatMod(first, node->inputs[1]);
  case Op::GenericOperator:
    return lowerGenericOperator(node);
  default:
    return nullptr;
  }
}

} // namespace kiln::ir
