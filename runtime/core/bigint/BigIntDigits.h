//===- BigIntDigits.h - Between BigInt cells and libtommath ---------------===//
#pragma once

#include "runtime/core/bigint/BigInt.h"
#include "runtime/core/state/Runtime.h"

#include <tommath.h>

namespace kiln {

static_assert(sizeof(mp_digit) == sizeof(uint64_t) && MP_DIGIT_BIT == 60);

/// V8's limit.
inline constexpr uint64_t kMaxBigIntBits = 1 << 30;

/// With valid arguments, libtommath fails only when it has no memory.
inline void checked(mp_err status) {
  if (status != MP_OKAY)
    exitOutOfMemory();
}

/// A BigInt as an operand.
struct DigitView : mp_int {
  explicit DigitView(const BigInt *value)
      : mp_int{static_cast<int>(value->digits().size()), static_cast<int>(value->digits().size()),
               value->isNegative() ? MP_NEG : MP_ZPOS,
               const_cast<mp_digit *>(value->isZero() ? &kZero : value->digits().data())} {}

  /// libtommath reads the first digit even of zero.
  static constexpr mp_digit kZero = 0;
};

/// A result, outside the heap.
struct Digits : mp_int {
  Digits() : mp_int{} { checked(mp_init(this)); }
  Digits(const Digits &) = delete;
  Digits(Digits &&other) noexcept : Digits() { mp_exch(this, &other); }
  ~Digits() { mp_clear(this); }

  BigInt *toCell(Runtime &rt) const;
};

/// Rounds towards zero. The divisor is not zero, and neither result is an operand.
void divideDigits(const mp_int &dividend, const mp_int &divisor, Digits &quotient,
                  Digits &remainder, bool wantsRemainder = true);

} // namespace kiln
