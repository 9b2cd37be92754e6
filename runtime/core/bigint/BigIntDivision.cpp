//===- BigIntDivision.cpp - Long division ---------------------------------===//
//
// Knuth's algorithm D. libtommath's own takes several passes over the whole dividend
// for each digit of the quotient.
//
//===----------------------------------------------------------------------===//

#include "runtime/core/bigint/BigIntDigits.h"

#include <bit>

namespace kiln {
namespace {

using Product = unsigned __int128;

/// From the digits at `window`. Gives what is still to be taken from the next.
mp_digit subtractMultiple(mp_digit *window, std::span<const mp_digit> divisor, mp_digit factor) {
  constexpr int kSpareBits = 64 - MP_DIGIT_BIT;
  // Kept apart, so that only one addition and one shift wait for the digit before.
  mp_digit high = 0;
  int64_t carry = 0;
#pragma clang loop unroll_count(4)
  for (mp_digit digit : divisor) {
    // Scaled so that the high word of the product is its high digit.
    Product product = Product{factor << kSpareBits} * digit;
    mp_digit difference = *window - (static_cast<mp_digit>(product) >> kSpareBits) - high;
    asm("" : "+r"(difference));
    carry += static_cast<int64_t>(difference);
    *window++ = carry & MP_MASK;
    carry >>= MP_DIGIT_BIT;
    high = static_cast<mp_digit>(product >> 64);
  }
  return high - carry;
}

void addBack(mp_digit *window, std::span<const mp_digit> divisor) {
  for (mp_digit sum = 0; mp_digit digit : divisor) {
    sum = *window + digit + (sum >> MP_DIGIT_BIT);
    *window++ = sum & MP_MASK;
  }
}

/// Takes one digit of the quotient out of `window`, which has a digit more than the divisor.
mp_digit divideStep(mp_digit *window, std::span<const mp_digit> divisor) {
  size_t size = divisor.size();
  mp_digit top = divisor.back();
  Product leading = Product{window[size]} << MP_DIGIT_BIT | window[size - 1];
  auto digit = static_cast<mp_digit>(leading / top);
  // After this the guess is at most one too large.
  for (mp_digit rest = static_cast<mp_digit>(leading) - digit * top;
       rest <= MP_MASK &&
       (digit > MP_MASK ||
        Product{digit} * divisor[size - 2] > (Product{rest} << MP_DIGIT_BIT | window[size - 2]));
       rest += top)
    --digit;
  if (digit != 0 && subtractMultiple(window, divisor, digit) > window[size]) {
    addBack(window, divisor);
    --digit;
  }
  window[size] = 0;
  return digit;
}

} // namespace

void divideDigits(const mp_int &dividend, const mp_int &divisor, Digits &quotient,
                  Digits &remainder) {
  if (divisor.used == 1) {
    mp_digit rest = 0;
    checked(mp_div_d(&dividend, divisor.dp[0], &quotient, &rest));
    mp_set(&remainder, rest);
  } else {
    static Digits &scaled = *new Digits;
    int shift = MP_DIGIT_BIT - std::bit_width(divisor.dp[divisor.used - 1]);
    int count = std::max(dividend.used - divisor.used + 1, 0);
    checked(mp_mul_2d(&divisor, shift, &scaled));
    checked(mp_mul_2d(&dividend, shift, &remainder));
    // libtommath keeps the digits past `used` zero.
    checked(mp_grow(&remainder, dividend.used + 1));
    checked(mp_grow(&quotient, count));
    std::fill(quotient.dp + count, quotient.dp + std::max(quotient.used, count), 0);
    for (int i = count - 1; i >= 0; --i)
      quotient.dp[i] = divideStep(remainder.dp + i, {scaled.dp, static_cast<size_t>(scaled.used)});
    quotient.used = count;
    mp_clamp(&quotient);
    mp_clamp(&remainder);
    checked(mp_div_2d(&remainder, shift, &remainder, nullptr));
  }
  quotient.sign = quotient.used != 0 && dividend.sign != divisor.sign ? MP_NEG : MP_ZPOS;
  remainder.sign = remainder.used != 0 ? dividend.sign : MP_ZPOS;
}

} // namespace kiln
