//===- BigInts.cpp - BigInt arithmetic that is cut to 64 bits -------------===//
//
// An operator is a call that cannot throw, and so is dropped if nothing uses its result.
// A truncation repeats the operators before it on machine words, which usually leaves
// those calls unused.
//
//===----------------------------------------------------------------------===//

#include "codegen/builder/GraphBuilder.h"
#include "runtime/core/bigint/SmallBigInt.h"

namespace kiln::ir {
namespace {

/// With these limits no result can be too large, so no operator throws.
constexpr int64_t kMaxOperandDigits = 1 << 16;
constexpr int kMaxExpressionDepth = 6;

/// The machine's operation that gives the low bits of the result from those of the operands.
std::optional<Op> wrappingOpOf(Opcode opcode) {
  switch (opcode) {
  case Opcode::Add:
    return Op::Add;
  case Opcode::Sub:
    return Op::Sub;
  case Opcode::Mul:
    return Op::Mul;
  case Opcode::BitAnd:
    return Op::And;
  case Opcode::BitOr:
    return Op::Or;
  case Opcode::BitXor:
    return Op::Xor;
  default:
    return std::nullopt;
  }
}

bool isCallOf(const Node *value, Helper helper) {
  return value->is(Op::CallHelper) && static_cast<Helper>(value->aux) == helper;
}

int expressionDepthOf(const Node *value) {
  return isCallOf(value, Helper::BigIntOperator)
             ? 1 + std::max(expressionDepthOf(value->input(1)), expressionDepthOf(value->input(2)))
             : 0;
}

struct BigIntFields {
  BigIntFields(Emitter &emitter, Node *value) : emitter(emitter), value(value) {
    Node *header = emitter.load(Width::Word, kAnyHeap, value, 0);
    count = emitter.both(emitter.emit(Op::Shr, {header, emitter.integer(Cell::kLayoutShift)}),
                         emitter.integer(Cell::kMaxIndex));
    isPositive = emitter.equal(shapeOfHeader(emitter, header), emitter.integer(0));
  }

  /// It may read past the cell, which is harmless in the heap.
  Node *digit(int index) const {
    Node *word = emitter.load(Width::Word, kAnyHeap, value, offsets::word(1 + index));
    return emitter.select(emitter.less(emitter.integer(index), count), word, emitter.integer(0));
  }

  Emitter &emitter;
  Node *value;
  Node *count;
  Node *isPositive;
};

Node *lowBitsOf(Emitter &emitter, Node *value) {
  if (isCallOf(value, Helper::BigIntFromWord))
    return value->input(0);
  if (isCallOf(value, Helper::BigIntOperator))
    return emitter.emit(wrappingOpOf(static_cast<Opcode>(value->input(0)->imm)).value_or(Op::Add),
                        {lowBitsOf(emitter, value->input(1)), lowBitsOf(emitter, value->input(2))});
  BigIntFields fields(emitter, value);
  Node *magnitude = emitter.either(
      fields.digit(0),
      emitter.emit(Op::Shl, {fields.digit(1), emitter.integer(small_bigint::kDigitBits)}));
  return emitter.select(fields.isPositive, magnitude, emitter.sub(emitter.integer(0), magnitude));
}

} // namespace

/// Null unless both are predicted to be BigInts, and the low bits of the result follow from theirs.
Node *GraphBuilder::buildBigIntOperator(Opcode opcode, Node *a, TypeSet aTypes, Node *b,
                                        TypeSet bTypes) {
  if (facts == nullptr || aTypes != types::BigInt || bTypes != types::BigInt ||
      !wrappingOpOf(opcode) ||
      std::max(expressionDepthOf(a), expressionDepthOf(b)) >= kMaxExpressionDepth)
    return nullptr;
  for (Node *operand : {a, b}) {
    if (isCallOf(operand, Helper::BigIntOperator) || isCallOf(operand, Helper::BigIntFromWord))
      continue;
    guardType(operand, types::BigInt);
    guard(less(BigIntFields(*this, operand).count, integer(kMaxOperandDigits)),
          ExitReason::Overflow);
  }
  // A mask of up to 64 bits is the usual reason to `&` a sum or a product.
  if (opcode == Opcode::BitAnd && expressionDepthOf(a) != 0 && expressionDepthOf(b) == 0) {
    BigIntFields mask(*this, b);
    guard(both(both(mask.isPositive, lessEqual(mask.count, integer(2))),
               below(mask.digit(1), integer(1 << (64 - small_bigint::kDigitBits)))),
          ExitReason::Overflow);
    return callHelper(Helper::BigIntFromWord,
                      {both(lowBitsOf(*this, a), lowBitsOf(*this, b)), integer(0)}, types::BigInt);
  }
  return callHelper(Helper::BigIntOperator, {integer(static_cast<int64_t>(opcode)), a, b},
                    types::BigInt);
}

/// BigInt.asIntN and BigInt.asUintN.
Node *GraphBuilder::inlineBigIntTruncation(const CallOperands &call, bool isSigned) {
  if (call.arguments.size() != 2 || !call.arguments[0]->isConstant() ||
      predictedOperand(call.arguments[1]) != types::BigInt)
    return nullptr;
  Value count = Value::fromBits(call.arguments[0]->imm);
  if (!count.isInt32() || count.asInt32() < 1 || count.asInt32() > 64)
    return nullptr;
  guardType(call.arguments[1], types::BigInt);
  Node *unused = integer(64 - count.asInt32());
  Node *bits = emit(isSigned ? Op::Sar : Op::Shr,
                    {emit(Op::Shl, {lowBitsOf(*this, call.arguments[1]), unused}), unused});
  return callHelper(Helper::BigIntFromWord, {bits, integer(isSigned ? 1 : 0)}, types::BigInt);
}

} // namespace kiln::ir
