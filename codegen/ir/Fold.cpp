//===- Fold.cpp - Simplifies nodes by looking at their inputs -------------===//
//
// Most of representation selection happens here: the graph builder boxes every
// result and unboxes every operand, and these rules cancel the pairs.
//
//===----------------------------------------------------------------------===//

#include "codegen/ir/Emitter.h"
#include "codegen/ir/Helper.h"

#include <cmath>

namespace kiln::ir {
namespace {

Value valueOf(const Node *constant) { return std::bit_cast<Value>(constant->imm); }

bool isNumberConstant(const Node *node) { return node->isConstant() && valueOf(node).isNumber(); }

Node *isFloatNegativeZero(Emitter &emitter, Node *value) {
  if (value->is(Op::IntToFloat))
    return emitter.boolean(false);
  return emitter.equal(emitter.emit(Op::FloatBits, {value}), emitter.integer(INT64_MIN));
}

/// A check gives a wider integer than it promised only while nothing relies on its range.
Node *keepRange(Emitter &emitter, const Node *check, Node *result) {
  if (result == nullptr || check->range == Range{} || result->range.within(check->range))
    return result;
  return emitter.check(Op::CheckRange, {result}, ExitReason::Overflow, check->imm);
}

Node *foldUnboxInt(Emitter &emitter, Node *node, Node *value) {
  bool acceptsNegativeZero = (node->imm & integer_kinds::NegativeZero) != 0;
  if (value->is(Op::BoxInt)) {
    if (!acceptsNegativeZero)
      emitter.guard(emitter.invert(value->input(1)), ExitReason::NegativeZero);
    return value->input(0);
  }
  if (value->is(Op::BoxFloat))
    return emitter.check(Op::ExactInt, {value->input(0)}, ExitReason::NotInteger, node->imm);
  TypeSet accepted = acceptsNegativeZero ? types::Integer | types::NegativeZero : types::Integer;
  if (value->isConstant() && value->types.is(accepted))
    return emitter.integer(static_cast<int64_t>(valueOf(value).asNumber()));
  return nullptr;
}

Node *foldUnboxFloat(Emitter &emitter, Node *value) {
  if (value->is(Op::BoxFloat))
    return value->input(0);
  if (value->is(Op::BoxInt))
    return emitter.select(value->input(1), emitter.real(-0.0),
                          emitter.emit(Op::IntToFloat, {value->input(0)}));
  return isNumberConstant(value) ? emitter.real(valueOf(value).asNumber()) : nullptr;
}

Node *foldTruncateValue(Emitter &emitter, Node *value) {
  if (value->is(Op::NumberIf))
    value = value->input(1);
  if (value->is(Op::BoxInt))
    return emitter.emit(Op::ToWord32, {value->input(0)});
  if (value->is(Op::BoxBool))
    return emitter.emit(Op::ToWord32, {emitter.emit(Op::ZeroExtend, {value->input(0)})});
  if (value->is(Op::BoxFloat) || isNumberConstant(value))
    return emitter.emit(Op::TruncateFloat, {foldUnboxFloat(emitter, value)});
  return nullptr;
}

Node *foldBoxInt(Emitter &emitter, Node *number, Node *isNegativeZero) {
  if (isNegativeZero->isConstant(1))
    return emitter.tagged(Value::fromDouble(-0.0));
  if (number->isConstant() && isNegativeZero->isConstant(0))
    return emitter.tagged(Value::number(static_cast<double>(number->imm)));
  return nullptr;
}

Node *foldTruthy(Emitter &emitter, Node *node, Node *value) {
  TypeSet known = value->types & TypeSet::fromBits(node->aux);
  if (known.is(types::AnyObject | types::Symbol))
    return emitter.boolean(true);
  if (known.is(types::Nullish))
    return emitter.boolean(false);
  if (known.is(types::Boolean))
    return emitter.equal(value, emitter.tagged(Value::boolean(true)));
  if (known.is(types::AnyObject | types::Nullish))
    return emitter.invert(emitter.hasType(value, types::Nullish));
  if (value->is(Op::BoxInt))
    return emitter.invert(emitter.equal(value->input(0), emitter.integer(0)));
  if (isNumberConstant(value))
    return emitter.boolean(std::abs(valueOf(value).asNumber()) > 0);
  if (value->is(Op::BoxFloat))
    return emitter.less(emitter.real(0), emitter.floatUnary(FloatOperation::Abs, value->input(0)));
  return nullptr;
}

Node *foldHasType(Emitter &emitter, Node *node, Node *value) {
  TypeSet known = value->types & TypeSet::fromBits(node->aux);
  if (!known.maybe(node->testedTypes()))
    return emitter.boolean(false);
  if (known.is(node->testedTypes()))
    return emitter.boolean(true);
  if (!value->is(Op::CharString))
    return nullptr;
  Node *isMissing = emitter.less(value->input(0), emitter.integer(0));
  return node->testedTypes().maybe(types::String) ? emitter.invert(isMissing) : isMissing;
}

/// Compares the bits of two values, which for anything but numbers and text is their identity.
Node *foldSameBits(Emitter &emitter, Node *a, Node *b) {
  if (a->rep != Rep::Tagged || b->rep != Rep::Tagged)
    return nullptr;
  if (a->isConstant())
    std::swap(a, b);
  if (!a->types.maybe(b->types))
    return emitter.boolean(false);
  if (!b->isConstant() || a->isConstant())
    return nullptr;
  if (b->types.is(types::Nullish | types::Empty))
    return emitter.hasType(a, b->types);
  if (a->is(Op::BoxBool))
    return b == emitter.tagged(Value::boolean(true)) ? a->input(0) : emitter.invert(a->input(0));
  if (b->types == types::NegativeZero && a->is(Op::BoxInt))
    return a->input(1);
  if (b->types == types::NegativeZero && a->is(Op::BoxFloat))
    return isFloatNegativeZero(emitter, a->input(0));
  return nullptr;
}

Node *foldStrictEqual(Emitter &emitter, Node *a, Node *b) {
  constexpr TypeSet kByIdentity = types::All - types::Number - types::String - types::BigInt;
  if (a->types.is(kByIdentity) || b->types.is(kByIdentity))
    return emitter.equal(a, b);
  if (a->is(Op::CharString) && b->is(Op::CharString))
    return emitter.equal(a->input(0), b->input(0));
  if (a->types.is(types::Number) && b->types.is(types::Number)) {
    Node *left = foldUnboxFloat(emitter, a);
    Node *right = foldUnboxFloat(emitter, b);
    return left != nullptr && right != nullptr ? emitter.equal(left, right) : nullptr;
  }
  bool mayMatch =
      a->types.maybe(b->types) || (a->types.maybe(types::Number) && b->types.maybe(types::Number));
  return mayMatch ? nullptr : emitter.boolean(false);
}

Node *foldHelper(Emitter &emitter, const Node *call) {
  if (static_cast<Helper>(call->aux) != Helper::CompareStrings)
    return nullptr;
  Node *a = call->input(0);
  Node *b = call->input(1);
  // Against a Latin-1 character, code points are ordered as their code units are.
  auto isLatin1 = [](const Node *code) { return code->isConstant() && code->imm <= UINT8_MAX; };
  bool areCharacters = a->is(Op::CharString) && b->is(Op::CharString) &&
                       (isLatin1(a->input(0)) || isLatin1(b->input(0)));
  return areCharacters ? emitter.emit(Op::Sub, {a->input(0), b->input(0)}, 1) : nullptr;
}

Node *foldHeaderLayout(Emitter &emitter, const Node *header) {
  if (header->isConstant())
    return emitter.word32(header->imm);
  if (header->is(Op::BoundHeader))
    return emitter.word32(BoundShape::decode(header->imm).layoutWord);
  return header->is(Op::StaticHeader) && header->aux != 0 ? emitter.word32(header->aux) : nullptr;
}

Node *foldCheckedMul(Emitter &emitter, const Node *a, const Node *b, Range allowed) {
  int64_t product = 0;
  bool isExact = a->isConstant() && b->isConstant() &&
                 !__builtin_mul_overflow(a->imm, b->imm, &product) && allowed.contains(product);
  return isExact ? emitter.integer(product) : nullptr;
}

Node *foldLoad(Node *node, Node *base) {
  // A word that never changes is the one that the cell was made with.
  if (!base->is(Op::Allocate) || node->heap != kAnyHeap || byteSize(node->width()) != 8)
    return nullptr;
  size_t word = node->imm / 8;
  return word < base->inputs.size() ? base->input(word) : nullptr;
}

} // namespace

Node *fold(Emitter &emitter, Node *node) {
  Node *value = node->inputs.empty() ? nullptr : node->inputs[0];
  if ((node->is(Op::UnboxInt) || node->is(Op::UnboxFloat)) && value->is(Op::NumberIf)) {
    emitter.guard(value->input(0), ExitReason::OutOfBounds);
    value = node->inputs[0] = value->input(1);
  }
  switch (node->op) {
  case Op::Guard:
    return value->isConstant(1) ? emitter.nothing() : nullptr;
  case Op::BoxInt:
    return foldBoxInt(emitter, value, node->inputs[1]);
  case Op::BoxFloat:
    if (value->isConstant())
      return emitter.tagged(Value::number(value->floatValue()));
    break;
  case Op::NumberIf:
    return value->isConstant(1) ? node->inputs[1] : nullptr;
  case Op::BoxBool:
    return value->isConstant() ? emitter.tagged(Value::boolean(value->imm != 0)) : nullptr;
  case Op::UnboxInt:
    return keepRange(emitter, node, foldUnboxInt(emitter, node, value));
  case Op::ExactInt:
    return keepRange(emitter, node, foldArithmetic(emitter, node));
  case Op::UnboxFloat:
    return foldUnboxFloat(emitter, value);
  case Op::TruncateValue:
    return foldTruncateValue(emitter, value);
  case Op::CheckRange:
    return value->isConstant() && rangeOfKinds(node->imm).contains(value->imm) ? value : nullptr;
  case Op::CheckedMul:
    return foldCheckedMul(emitter, value, node->inputs[1], rangeOfKinds(node->imm));
  case Op::HasType:
    return foldHasType(emitter, node, value);
  case Op::Truthy:
    return foldTruthy(emitter, node, value);
  case Op::StrictEqual:
    return foldStrictEqual(emitter, value, node->inputs[1]);
  case Op::Equal:
    if (Node *result = foldSameBits(emitter, value, node->inputs[1]))
      return result;
    if (value->is(Op::FloatBits) && node->inputs[1]->isConstant(INT64_MIN) &&
        value->input(0)->is(Op::IntToFloat))
      return emitter.boolean(false);
    break;
  case Op::CallHelper:
    return foldHelper(emitter, node);
  case Op::HeaderLayout:
    return foldHeaderLayout(emitter, value);
  case Op::IsDenseArray:
    if (value->isConstant())
      return emitter.boolean(isDenseArrayKind(static_cast<CellKind>(value->imm)));
    return nullptr;
  case Op::Load:
    return foldLoad(node, value);
  default:
    break;
  }
  return foldArithmetic(emitter, node);
}

} // namespace kiln::ir
