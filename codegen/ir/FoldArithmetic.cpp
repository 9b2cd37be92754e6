//===- FoldArithmetic.cpp - The algebra of machine operations -------------===//

#include "codegen/ir/Emitter.h"

#include <cmath>
#include <optional>

namespace kiln::ir {
namespace {

bool isCommutative(Op op) {
  return op == Op::Add || op == Op::Mul || op == Op::And || op == Op::Or || op == Op::Xor ||
         op == Op::Equal;
}

/// A Word32 constant is kept sign-extended.
std::optional<int64_t> evaluateIntegers(Op op, Rep rep, int64_t a, int64_t b) {
  uint64_t mask = rep == Rep::Word32 ? UINT32_MAX : UINT64_MAX;
  uint64_t x = a & mask;
  uint64_t y = b & mask;
  switch (op) {
  case Op::Add:
    return x + y;
  case Op::Sub:
    return x - y;
  case Op::Mul:
    return x * y;
  case Op::And:
    return x & y;
  case Op::Or:
    return x | y;
  case Op::Xor:
    return x ^ y;
  case Op::Shl:
    return x << (y & 63);
  case Op::Shr:
    return x >> (y & 63);
  case Op::Sar:
    return a >> (y & 63);
  case Op::Div:
    return b > 0 ? std::optional(a / b) : std::nullopt;
  case Op::Rem:
    return b > 0 ? std::optional(a % b) : std::nullopt;
  case Op::Equal:
    return a == b;
  case Op::Less:
    return a < b;
  case Op::LessEqual:
    return a <= b;
  case Op::Below:
    return x < y;
  default:
    return std::nullopt;
  }
}

Node *evaluateFloats(Emitter &emitter, Op op, double a, double b) {
  switch (op) {
  case Op::Add:
    return emitter.real(a + b);
  case Op::Sub:
    return emitter.real(a - b);
  case Op::Mul:
    return emitter.real(a * b);
  case Op::FloatDiv:
    return emitter.real(a / b);
  case Op::Equal:
    return emitter.boolean(a == b);
  case Op::Less:
    return emitter.boolean(a < b);
  case Op::LessEqual:
    return emitter.boolean(a <= b);
  default:
    return nullptr;
  }
}

/// The Int that a Float is known to be exactly, or null.
Node *integerBehind(Emitter &emitter, Node *value) {
  if (value->is(Op::IntToFloat))
    return value->input(0);
  if (!value->isConstant() || !(std::abs(value->floatValue()) <= kMaxExactInteger))
    return nullptr;
  auto whole = static_cast<int64_t>(value->floatValue());
  return emitter.real(static_cast<double>(whole)) == value ? emitter.integer(whole) : nullptr;
}

/// For an integer over a positive constant integer. Rounding the quotient of two safe integers
/// never carries it across a whole number, so integer division gives the same whole part.
std::optional<std::pair<Node *, Node *>> integerQuotient(Emitter &emitter, Node *value) {
  if (!value->is(Op::FloatDiv))
    return std::nullopt;
  Node *dividend = integerBehind(emitter, value->input(0));
  Node *divisor = integerBehind(emitter, value->input(1));
  if (dividend == nullptr || divisor == nullptr || !divisor->isConstant() || divisor->imm <= 0)
    return std::nullopt;
  return std::pair(dividend, divisor);
}

Node *foldFloatBinary(Emitter &emitter, Node *node, Node *a, Node *b) {
  if (a->isConstant() && b->isConstant())
    return evaluateFloats(emitter, node->op, a->floatValue(), b->floatValue());
  if (node->rep != Rep::Bool)
    return nullptr;
  Node *left = integerBehind(emitter, a);
  Node *right = integerBehind(emitter, b);
  return left != nullptr && right != nullptr ? emitter.emit(node->op, {left, right}) : nullptr;
}

Node *foldIdentity(Emitter &emitter, Node *node, Node *a, Node *b) {
  int64_t allOnes = a->rep == Rep::Bool ? 1 : -1;
  switch (node->op) {
  case Op::Add:
  case Op::Sub:
  case Op::Shl:
  case Op::Shr:
  case Op::Sar:
    return b->isConstant(0) ? a : nullptr;
  case Op::Mul:
    return b->isConstant(1) ? a : nullptr;
  case Op::And:
    if (b->isConstant(0))
      return b;
    return a == b || b->isConstant(allOnes) ? a : nullptr;
  case Op::Or:
    if (b->isConstant(allOnes))
      return b;
    return a == b || b->isConstant(0) ? a : nullptr;
  case Op::Xor:
    if (a->rep == Rep::Bool && b->isConstant(1))
      return emitter.invert(a);
    if (a == b)
      return emitter.graph.constant(node->rep, 0);
    return b->isConstant(0) ? a : nullptr;
  case Op::Equal:
    if (a->is(Op::Address) && b->is(Op::Address))
      return emitter.boolean(a == b);
    [[fallthrough]];
  case Op::LessEqual:
    return a == b ? emitter.boolean(true) : nullptr;
  case Op::Less:
  case Op::Below:
    return a == b ? emitter.boolean(false) : nullptr;
  default:
    return nullptr;
  }
}

Node *foldBinary(Emitter &emitter, Node *node) {
  if (isCommutative(node->op) && node->inputs[0]->isConstant())
    std::swap(node->inputs[0], node->inputs[1]);
  Node *a = node->inputs[0];
  Node *b = node->inputs[1];
  if (a->rep == Rep::Float)
    return foldFloatBinary(emitter, node, a, b);
  if (!a->isConstant() || !b->isConstant())
    return foldIdentity(emitter, node, a, b);
  std::optional<int64_t> result = evaluateIntegers(node->op, a->rep, a->imm, b->imm);
  if (!result)
    return nullptr;
  return node->rep == Rep::Word32 ? emitter.word32(*result)
                                  : emitter.graph.constant(node->rep, *result);
}

Node *foldToWord32(Emitter &emitter, Node *value) {
  if (value->isConstant())
    return emitter.word32(value->imm);
  bool isExtension = value->is(Op::SignExtend) || value->is(Op::ZeroExtend);
  if (isExtension && value->input(0)->rep == Rep::Word32)
    return value->input(0);
  // `(a + b) | 0` stays in 32 bits when an operand comes from there.
  if (!value->is(Op::Add) && !value->is(Op::Sub))
    return nullptr;
  if (std::ranges::none_of(value->inputs,
                           [](Node *in) { return in->resolved()->is(Op::SignExtend); }))
    return nullptr;
  return emitter.emit(value->op, {emitter.emit(Op::ToWord32, {value->input(0)}),
                                  emitter.emit(Op::ToWord32, {value->input(1)})});
}

/// By its own nature, wherever it is used.
bool fitsInt32(const Node *value) {
  if (value->is(Op::Phi))
    return std::ranges::all_of(value->inputs,
                               [](Node *input) {
                                 return !input->resolved()->is(Op::Phi) &&
                                        fitsInt32(input->resolved());
                               }) &&
           value->inputs.size() == value->block->predecessors.size() &&
           !value->block->isLoopHeader();
  return value->rep == Rep::Int && (value->is(Op::Load)   ? rangeOf(value->width())
                                    : value->isConstant() ? value->range
                                                          : Range{})
                                       .within(kInt32Range);
}

Node *foldFloatUnary(Emitter &emitter, FloatOperation operation, Node *value) {
  if (operation == FloatOperation::Negate && value->isConstant())
    return emitter.real(-value->floatValue());
  if (operation != FloatOperation::Floor)
    return nullptr;
  if (value->is(Op::IntToFloat))
    return value;
  auto quotient = integerQuotient(emitter, value);
  if (!quotient)
    return nullptr;
  auto [dividend, divisor] = *quotient;
  Node *bias = emitter.select(emitter.less(dividend, emitter.integer(0)),
                              emitter.integer(divisor->imm - 1), emitter.integer(0));
  Node *floor = emitter.emit(Op::Div, {emitter.sub(dividend, bias), divisor});
  return emitter.emit(Op::IntToFloat, {floor});
}

Node *foldTruncateFloat(Emitter &emitter, Node *value) {
  if (Node *whole = integerBehind(emitter, value))
    return emitter.emit(Op::ToWord32, {whole});
  auto quotient = integerQuotient(emitter, value);
  if (!quotient)
    return nullptr;
  return emitter.emit(Op::ToWord32, {emitter.emit(Op::Div, {quotient->first, quotient->second})});
}

Node *foldSelect(Emitter &emitter, Node *condition, Node *ifTrue, Node *ifFalse) {
  if (condition->isConstant())
    return condition->imm != 0 ? ifTrue : ifFalse;
  return ifTrue == ifFalse ? ifTrue : nullptr;
}

} // namespace

Node *foldArithmetic(Emitter &emitter, Node *node) {
  Node *value = node->inputs.empty() ? nullptr : node->inputs[0];
  switch (node->op) {
  case Op::Add:
  case Op::Sub:
  case Op::Mul:
  case Op::FloatDiv:
  case Op::Div:
  case Op::Rem:
  case Op::And:
  case Op::Or:
  case Op::Xor:
  case Op::Shl:
  case Op::Shr:
  case Op::Sar:
  case Op::Equal:
  case Op::Less:
  case Op::LessEqual:
  case Op::Below:
    return foldBinary(emitter, node);
  case Op::Not:
    if (value->isConstant())
      return emitter.boolean(value->imm == 0);
    return value->is(Op::Not) ? value->input(0) : nullptr;
  case Op::Select:
    return foldSelect(emitter, value, node->inputs[1], node->inputs[2]);
  case Op::ToWord32:
    return foldToWord32(emitter, value);
  case Op::SignExtend:
    if (value->is(Op::ToWord32) && fitsInt32(value->input(0)))
      return value->input(0);
    return value->isConstant() ? emitter.integer(value->imm) : nullptr;
  case Op::ZeroExtend:
    return value->isConstant() ? emitter.integer(static_cast<uint32_t>(value->imm)) : nullptr;
  case Op::IntToFloat:
    return value->isConstant() ? emitter.real(static_cast<double>(value->imm)) : nullptr;
  case Op::FloatBits:
    if (value->isConstant())
      return emitter.integer(value->imm);
    return value->is(Op::FloatFromBits) ? value->input(0) : nullptr;
  case Op::FloatUnary:
    return foldFloatUnary(emitter, static_cast<FloatOperation>(node->aux), value);
  case Op::TruncateFloat:
    return foldTruncateFloat(emitter, value);
  case Op::ExactInt:
    return integerBehind(emitter, value);
  case Op::BoxFloat:
    if (Node *whole = value->is(Op::IntToFloat) ? value->input(0) : nullptr)
      return emitter.boxInt(whole);
    return nullptr;
  default:
    return nullptr;
  }
}

} // namespace kiln::ir
