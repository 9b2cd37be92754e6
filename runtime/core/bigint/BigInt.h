//===- BigInt.h - Integers of any size ------------------------------------===//
#pragma once

#include "frontend/bytecode/Instruction.h"
#include "runtime/core/value/Result.h"

#include <compare>
#include <span>

namespace kiln {

struct Unit;

/// Sign and magnitude, in libtommath's 60-bit digits, so that it reads them in place. The digit
/// count is in the header's layout bytes, and the sign in its shape bytes.
struct BigInt : Cell {
  KILN_CELL_KIND(BigInt)
  static BigInt *fromInteger(Runtime &rt, __int128 value);
  /// `value` is an integer.
  static BigInt *fromDouble(Runtime &rt, double value);
  /// StringToBigInt. Null if the text is not an integer, or one too large.
  static BigInt *parse(Runtime &rt, String *text);

  std::span<const uint64_t> digits() const {
    return {reinterpret_cast<const uint64_t *>(this + 1), layoutIndex()};
  }
  bool isZero() const { return digits().empty(); }
  bool isNegative() const { return shapeIndex() != 0; }
  /// Modulo 2^64.
  uint64_t lowBits() const;
  /// Rounded to the nearest.
  double toDouble() const;
  String *toString(Runtime &rt, int radix = 10) const;
  uint32_t hash() const;
};

std::strong_ordering compareBigInts(const BigInt *a, const BigInt *b);
std::partial_ordering compareBigIntToNumber(Runtime &rt, const BigInt *a, double b);

Result<BigInt *> toBigInt(Runtime &rt, Value value);
/// ToBigInt, modulo 2^64.
inline Result<uint64_t> toBigIntBits(Runtime &rt, Value value) {
  return TRY(toBigInt(rt, value))->lowBits();
}
Result<String *> bigIntToString(Runtime &rt, Value bigInt);
/// BigInt.asIntN and BigInt.asUintN.
Result<Value> truncateBigInt(Runtime &rt, BigInt *value, uint64_t bitCount, bool isSigned);

/// The LoadBigInt instruction.
Result<Value> bigIntFromLiteral(Runtime &rt, const Unit &unit, String *digits);
/// An arithmetic or bitwise operator on numeric values, at least one of them a BigInt. `rhs` is
/// undefined for a unary one.
Result<Value> bigIntOperation(Runtime &rt, Opcode opcode, Value lhs, Value rhs);
Result<Value> loadBigIntElement(Runtime &rt, CellKind kind, const uint8_t *address);

} // namespace kiln
