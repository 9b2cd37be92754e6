//===- Arithmetic.h - The types and ranges of numeric results -------------===//
//
// Exact intervals would let every counter overflow, so a few assumptions apply:
// counters stay within kNominalSize, sums within kNominalSum, and nothing is
// divided by zero. Products are taken at face value.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "analysis/inference/Value.h"

namespace kiln::inference {

/// ToNumber of the primitives in `value`, but for BigInts.
Value toNumber(const Value &value);

/// The operands are numbers. `opcode` is one of Add to Shr.
Value binaryArithmetic(Opcode opcode, const Value &lhs, const Value &rhs);
/// `opcode` is Negate, BitNot, Increment, Decrement or a conversion.
Value unaryArithmetic(Opcode opcode, const Value &operand);
Value square(const Value &operand);
/// An integer that the program uses as an index is exact, whatever its range says.
Value asIndex(Value number);

enum class Rounding : uint8_t { Down, Other };
Value rounded(const Value &operand, Rounding rounding);
Value absolute(const Value &operand);
Value minimum(const Value &lhs, const Value &rhs);
Value maximum(const Value &lhs, const Value &rhs);

/// Tightens the ranges of two operands, given that `lesser` is below `greater`, or perhaps equal.
void assumeOrdered(Value &lesser, Value &greater, bool mayBeEqual);

} // namespace kiln::inference
