//===- SmallBigInt.h - BigInts of up to 127 bits, as native integers ------===//
#pragma once

#include "runtime/core/bigint/BigInt.h"
#include "runtime/core/state/Runtime.h"

#include <optional>

namespace kiln::small_bigint {

inline constexpr int kDigitBits = 60;
using Int128 = __int128;
using UInt128 = unsigned __int128;

inline bool isSmall(const BigInt *value) {
  std::span<const uint64_t> digits = value->digits();
  return digits.size() <= 2 || (digits.size() == 3 && digits[2] >> (127 - 2 * kDigitBits) == 0);
}

/// Modulo 2^128.
[[gnu::always_inline]] inline Int128 smallValueOf(const BigInt *value) {
  std::span<const uint64_t> digits = value->digits();
  UInt128 magnitude = digits.empty() ? 0 : digits[0];
  if (digits.size() > 1)
    magnitude |= UInt128{digits[1]} << kDigitBits;
  if (digits.size() > 2)
    magnitude |= UInt128{digits[2]} << (2 * kDigitBits);
  return static_cast<Int128>(value->isNegative() ? 0 - magnitude : magnitude);
}

inline bool fitsWord(Int128 value) { return value == static_cast<int64_t>(value); }

[[gnu::always_inline]] inline std::optional<Int128> applyToSmall(Opcode opcode, Int128 a,
                                                                 Int128 b) {
  Int128 result = 0;
  auto unless = [&](bool overflows) { return overflows ? std::nullopt : std::optional(result); };
  switch (opcode) {
  case Opcode::Add:
    return unless(__builtin_add_overflow(a, b, &result));
  case Opcode::Sub:
    return unless(__builtin_sub_overflow(a, b, &result));
  case Opcode::Mul:
    return fitsWord(a) && fitsWord(b) ? Int128{static_cast<int64_t>(a)} * static_cast<int64_t>(b)
                                      : unless(__builtin_mul_overflow(a, b, &result));
  case Opcode::Div:
    return fitsWord(a) && fitsWord(b) && b > 0 ? static_cast<int64_t>(a) / static_cast<int64_t>(b)
                                               : a / b;
  case Opcode::Mod:
    return fitsWord(a) && fitsWord(b) && b > 0 ? static_cast<int64_t>(a) % static_cast<int64_t>(b)
                                               : a % b;
  case Opcode::BitAnd:
    return a & b;
  case Opcode::BitOr:
    return a | b;
  case Opcode::BitXor:
    return a ^ b;
  case Opcode::Shl:
    return b >= 0 && b < 120 && (a << b) >> b == a ? std::optional(a << b) : std::nullopt;
  case Opcode::Sar:
    return b >= 0 && b < 128 ? std::optional(a >> b) : std::nullopt;
  default:
    return {};
  }
}

[[gnu::always_inline]] inline BigInt *createSmall(Runtime &rt, Int128 value) {
  UInt128 magnitude = value < 0 ? 0 - static_cast<UInt128>(value) : value;
  auto digit = [&](int index) {
    return static_cast<uint64_t>(magnitude >> (index * kDigitBits)) &
           ((uint64_t{1} << kDigitBits) - 1);
  };
  // With a constant size, allocating and copying take a few instructions.
  auto createOf = [&](auto... digits) __attribute__((always_inline)) {
    auto *cell = rt.heap.allocateCell<BigInt>(
        Cell::makeHeader(BigInt::kKind, magnitude == 0 ? 0 : sizeof...(digits), value < 0),
        sizeof...(digits) * sizeof(uint64_t));
    auto *out = reinterpret_cast<uint64_t *>(cell + 1);
    ((*out++ = digits), ...);
    return cell;
  };
  if (magnitude >> kDigitBits == 0)
    return createOf(digit(0));
  return digit(2) == 0 ? createOf(digit(0), digit(1)) : createOf(digit(0), digit(1), digit(2));
}

/// Null if an operand or the result is large, or the operator throws. With a constant `opcode`,
/// little of this remains.
[[gnu::always_inline]] inline BigInt *tryApply(Runtime &rt, Opcode opcode, const BigInt *lhs,
                                               const BigInt *rhs) {
  if (!isSmall(lhs) || !isSmall(rhs) ||
      (rhs->isZero() && (opcode == Opcode::Div || opcode == Opcode::Mod)))
    return nullptr;
  std::optional<Int128> result = applyToSmall(opcode, smallValueOf(lhs), smallValueOf(rhs));
  return result ? createSmall(rt, *result) : nullptr;
}

} // namespace kiln::small_bigint

namespace kiln {

/// A binary operator, on operands of any size.
Result<Value> applyToBigInts(Runtime &rt, Opcode opcode, BigInt *lhs, BigInt *rhs);

} // namespace kiln
