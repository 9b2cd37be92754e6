//===- BigIntDivision.cpp - Long division ---------------------------------===//
//
// Knuth's algorithm D. libtommath's own takes several passes over the whole dividend
// for each digit of the quotient. A long quotient is found in halves, each from only
// the leading digits of the divisor, which leaves most of the work to multiplication.
//
//===----------------------------------------------------------------------===//

#include "runtime/core/bigint/BigIntDigits.h"

#include <bit>
#include <climits>
#include <utility>

namespace kiln {
namespace {

using Product = unsigned __int128;

/// The quotient fits a word, which the compiler cannot know.
mp_digit divideWide(Product dividend, mp_digit divisor, mp_digit &rest) {
  mp_digit quotient = 0;
  asm("divq %4"
      : "=a"(quotient), "=d"(rest)
      : "a"(static_cast<mp_digit>(dividend)), "d"(static_cast<mp_digit>(dividend >> 64)),
        "r"(divisor)
      : "cc");
  return quotient;
}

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
  mp_digit rest = 0;
  mp_digit digit = divideWide(leading, top, rest);
  // After this the guess is at most one too large.
  for (; rest <= MP_MASK &&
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

/// The digits stay zero past `used`, as libtommath expects.
void resize(Digits &number, int count) {
  if (number.alloc < count)
    checked(mp_grow(&number, count));
  if (number.used > count)
    std::fill(number.dp + count, number.dp + number.used, 0);
  number.used = count;
}

void dropLeadingZeros(mp_int &number) {
  while (number.used != 0 && number.dp[number.used - 1] == 0)
    --number.used;
}

/// Writes a digit more than `number` has.
void writeShifted(const mp_int &number, int shift, Digits &result) {
  resize(result, number.used + 1);
  mp_digit *out = result.dp;
  mp_digit carry = 0;
  for (mp_digit digit : std::span(number.dp, number.used)) {
    *out++ = (digit << shift | carry) & MP_MASK;
    carry = digit >> (MP_DIGIT_BIT - shift);
  }
  *out = carry;
}

void divideByDigit(const mp_int &dividend, mp_digit divisor, Digits &quotient, Digits &remainder) {
  resize(quotient, dividend.used);
  mp_digit rest = 0;
  for (int i = dividend.used - 1; i >= 0; --i)
    quotient.dp[i] = divideWide(Product{rest} << MP_DIGIT_BIT | dividend.dp[i], divisor, rest);
  resize(remainder, 1);
  remainder.dp[0] = rest;
}

void divideByRows(const mp_int &dividend, const mp_int &divisor, Digits &quotient,
                  Digits &remainder) {
  static Digits &scaled = *new Digits;
  int shift = MP_DIGIT_BIT - std::bit_width(divisor.dp[divisor.used - 1]);
  writeShifted(divisor, shift, scaled);
  writeShifted(dividend, shift, remainder);
  resize(quotient, std::max(dividend.used - divisor.used + 1, 0));
  for (int i = quotient.used - 1; i >= 0; --i)
    quotient.dp[i] = divideStep(remainder.dp + i, {scaled.dp, static_cast<size_t>(divisor.used)});
  dropLeadingZeros(remainder);
  mp_digit carry = 0;
  for (int i = remainder.used - 1; i >= 0; --i)
    carry = std::exchange(remainder.dp[i], remainder.dp[i] >> shift | carry)
                << (MP_DIGIT_BIT - shift) &
            MP_MASK;
}

/// The magnitude that the digits in [start, end) spell, in place.
mp_int partOf(const mp_int &number, int start, int end = INT_MAX) {
  int count = std::min(end, number.used) - start;
  mp_int part{count, count, MP_ZPOS, number.dp + start};
  dropLeadingZeros(part);
  return part;
}

/// Makes `low` the last `count` digits, after those of `number`.
void appendDigits(Digits &number, int count, const mp_int &low) {
  checked(mp_lshd(&number, count));
  checked(mp_add(&number, &low, &number));
}

void divideMagnitudes(const mp_int &dividend, const mp_int &divisor, Digits &quotient,
                      Digits &remainder, bool wantsRemainder) {
  constexpr int kMinHalvedCount = 48;
  int count = dividend.used - divisor.used + 1;
  quotient.sign = remainder.sign = MP_ZPOS;
  if (divisor.used == 1) {
    divideByDigit(dividend, divisor.dp[0], quotient, remainder);
  } else if (divisor.used < kMinHalvedCount || count < kMinHalvedCount / 2 ||
             (count < kMinHalvedCount && divisor.used <= count + 1)) {
    divideByRows(dividend, divisor, quotient, remainder);
  } else if (int dropped = divisor.used - count - 1; dropped > 0) {
    // This quotient is at most one too large, and is exact if it does not exceed its remainder.
    divideMagnitudes(partOf(dividend, dropped), partOf(divisor, dropped), quotient, remainder,
                     true);
    if (!wantsRemainder && mp_cmp_mag(&quotient, &remainder) != MP_GT)
      return;
    Digits product;
    mp_int low = partOf(divisor, 0, dropped);
    checked(mp_mul(&quotient, &low, &product));
    appendDigits(remainder, dropped, partOf(dividend, 0, dropped));
    checked(mp_sub(&remainder, &product, &remainder));
    if (mp_int magnitude = partOf(divisor, 0); mp_isneg(&remainder)) {
      checked(mp_add(&remainder, &magnitude, &remainder));
      checked(mp_decr(&quotient));
    }
  } else {
    int half = count / 2;
    Digits rest;
    Digits low;
    divideMagnitudes(partOf(dividend, half), divisor, quotient, rest, true);
    appendDigits(rest, half, partOf(dividend, 0, half));
    divideMagnitudes(rest, divisor, low, remainder, wantsRemainder);
    appendDigits(quotient, half, low);
  }
  dropLeadingZeros(quotient);
  dropLeadingZeros(remainder);
}

} // namespace

void divideDigits(const mp_int &dividend, const mp_int &divisor, Digits &quotient,
                  Digits &remainder, bool wantsRemainder) {
  divideMagnitudes(dividend, divisor, quotient, remainder, wantsRemainder);
  quotient.sign = quotient.used != 0 && dividend.sign != divisor.sign ? MP_NEG : MP_ZPOS;
  remainder.sign = remainder.used != 0 ? dividend.sign : MP_ZPOS;
}

} // namespace kiln
