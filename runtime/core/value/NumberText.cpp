//===- NumberText.cpp - Writes numbers in base 10 -------------------------===//

#include "runtime/core/value/NumberText.h"

#include "runtime/core/value/NumberConversion.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <dragonbox/dragonbox.h>
#include <optional>
#include <tmmintrin.h>
#include <utility>

namespace kiln {
namespace {

constexpr auto kPowersOfTen = [] {
  std::array<uint64_t, 19> powers{1};
  for (size_t i = 1; i < powers.size(); ++i)
    powers[i] = powers[i - 1] * 10;
  return powers;
}();
constexpr int kMaxPower = kPowersOfTen.size() - 1;
constexpr int kLeastPlainExponent = -6;

char *writeSign(char *out, double value) {
  *out = '-';
  return out + (value < 0);
}

/// Writes `scaled` over 10^`fractionDigits`, whose whole part is `whole`.
char *writeWithPoint(char *out, uint64_t scaled, uint64_t whole, int fractionDigits) {
  char *point = writeUnsigned(out, whole);
  if (fractionDigits == 0)
    return point;
  // A leading 1 keeps the zeros of the fraction, and holds the place of the point.
  char *end = writeUnsigned(point, scaled - (whole - 1) * kPowersOfTen[fractionDigits]);
  *point = '.';
  return end;
}

/// The digits of `value`, which is below 10^16, in the order of the text.
__m128i sixteenDigitsOf(uint64_t value) {
  constexpr uint64_t kGroup = 100'000'000;
  // Each step splits all the lanes at once, dividing by a multiplication.
  __m128i eights = _mm_set_epi64x(value % kGroup, value / kGroup);
  __m128i high = _mm_srli_epi64(_mm_mul_epu32(eights, _mm_set1_epi64x(109951163)), 40);
  __m128i fours =
      high | _mm_slli_epi64(_mm_sub_epi32(eights, _mm_mul_epu32(high, _mm_set1_epi64x(10000))), 32);
  __m128i hundreds = _mm_srli_epi16(_mm_mulhi_epu16(fours, _mm_set1_epi32(5243)), 3);
  __m128i twos =
      hundreds |
      _mm_slli_epi32(_mm_sub_epi16(fours, _mm_mullo_epi16(hundreds, _mm_set1_epi32(100))), 16);
  __m128i tens = _mm_mulhi_epu16(twos, _mm_set1_epi16(6554));
  return tens | _mm_slli_epi16(_mm_sub_epi16(twos, _mm_mullo_epi16(tens, _mm_set1_epi16(10))), 8) |
         _mm_set1_epi8('0');
}

int digitCountOf(uint64_t value) {
  int estimate = std::bit_width(value) * 1233 >> 12;
  return estimate + (value >= kPowersOfTen[estimate]);
}

/// As writeWithPoint, for up to 17 digits of which some are on each side of the point.
char *writeShortest(char *out, uint64_t significand, int fractionDigits) {
  constexpr int kCount = 16;
  uint64_t first = significand / kPowersOfTen[kCount];
  __m128i digits = sixteenDigitsOf(significand - first * kPowersOfTen[kCount]);
  auto writeLast = [&](int count, char *at) {
    __m128i positions =
        _mm_add_epi8(_mm_setr_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15),
                     _mm_set1_epi8(static_cast<char>(kCount - count)));
    _mm_storeu_si128(reinterpret_cast<__m128i *>(at), _mm_shuffle_epi8(digits, positions));
  };
  int count = digitCountOf(significand);
  char *point = out + count - fractionDigits;
  *out = static_cast<char>('0' + first);
  writeLast(std::min(count, kCount), out + (first != 0));
  *point = '.';
  writeLast(fractionDigits, point + 1);
  return out + count + 1;
}

/// `magnitude` times 10^`power`, exactly rounded, a tie upwards. Nothing if that is 2^63 or more.
std::optional<uint64_t> roundScaled(double magnitude, int power) {
  auto bits = std::bit_cast<uint64_t>(magnitude);
  int shift = 1075 - static_cast<int>(bits >> 52);
  if (shift < 1 || std::abs(power) > kMaxPower)
    return std::nullopt;
  // No fraction can take the whole part past a tie.
  if (power < 0)
    return (static_cast<uint64_t>(magnitude) + kPowersOfTen[-power] / 2) / kPowersOfTen[-power];
  if (shift >= 128)
    return 0;
  unsigned __int128 significand = (bits & kMaxSafeInteger) | uint64_t{1} << 52;
  unsigned __int128 rounded = ((significand * kPowersOfTen[power] >> (shift - 1)) + 1) >> 1;
  return rounded >> 63 == 0 ? std::optional<uint64_t>(rounded) : std::nullopt;
}

char *writeScaled(char *out, double value, uint64_t scaled, int fractionDigits) {
  auto whole = static_cast<uint64_t>(static_cast<int64_t>(std::fabs(value)));
  whole += scaled - whole * kPowersOfTen[fractionDigits] == kPowersOfTen[fractionDigits];
  return writeWithPoint(writeSign(out, value), scaled, whole, fractionDigits);
}

struct Rounded {
  uint64_t digits;
  /// Of the first digit.
  int exponent;
};

std::optional<Rounded> roundToPrecision(double magnitude, int precision) {
  if (precision > kMaxPower)
    return std::nullopt;
  // From the binary exponent, so it may be one too small. Rounding may then add a digit too.
  int exponent = (static_cast<int>(std::bit_cast<uint64_t>(magnitude) >> 52) - 1023) * 78913 >> 18;
  for (; std::optional<uint64_t> digits = roundScaled(magnitude, precision - 1 - exponent);
       ++exponent)
    if (*digits < kPowersOfTen[precision])
      return Rounded{*digits, exponent};
  return std::nullopt;
}

char *writeScientific(char *out, Rounded number) {
  char *end = writeUnsigned(out + 1, number.digits);
  out[0] = std::exchange(out[1], '.');
  end -= end == out + 2;
  return writeUnsigned(std::copy_n(number.exponent < 0 ? "e-" : "e+", 2, end),
                       std::abs(number.exponent));
}

/// For magnitudes below 1 and from 2^53 on. `exponent` is that of the last digit.
char *writeFarFromOne(char *out, uint64_t significand, int exponent) {
  constexpr int kGreatestPlainExponent = 20;
  int first = exponent + digitCountOf(significand) - 1;
  if (first < kLeastPlainExponent || first > kGreatestPlainExponent)
    return writeScientific(out, {significand, first});
  if (first >= 0)
    return std::fill_n(writeUnsigned(out, significand), exponent, '0');
  std::copy_n("0.000000", 8, out);
  return writeUnsigned(out + 1 - first, significand);
}

} // namespace

char *writeNumber(char *out, double value) {
  double magnitude = std::fabs(value);
  bool isSafe = magnitude <= kMaxSafeInteger;
  int64_t whole = isSafe ? static_cast<int64_t>(magnitude) : 0;
  out = writeSign(out, value);
  if (static_cast<double>(whole) == magnitude)
    return writeUnsigned(out, whole);
  if (!std::isfinite(value))
    return std::ranges::copy(std::string_view(std::isnan(value) ? "NaN" : "Infinity"), out).out;
  auto [significand, exponent] =
      jkj::dragonbox::to_decimal(magnitude, jkj::dragonbox::policy::sign::ignore);
  // The shortest text lies between the same two integers as the number does.
  return whole != 0 ? writeShortest(out, significand, -exponent)
                    : writeFarFromOne(out, significand, exponent);
}

char *writeFixed(char *out, double value, int fractionDigits) {
  std::optional<uint64_t> scaled = roundScaled(std::fabs(value), fractionDigits);
  return scaled ? writeScaled(out, value, *scaled, fractionDigits) : nullptr;
}

char *writeExponential(char *out, double value, int fractionDigits) {
  std::optional<Rounded> rounded = roundToPrecision(std::fabs(value), fractionDigits + 1);
  return rounded ? writeScientific(writeSign(out, value), *rounded) : nullptr;
}

char *writeWithPrecision(char *out, double value, int precision) {
  std::optional<Rounded> rounded = roundToPrecision(std::fabs(value), precision);
  if (!rounded)
    return nullptr;
  if (rounded->exponent < kLeastPlainExponent || rounded->exponent >= precision)
    return writeScientific(writeSign(out, value), *rounded);
  return writeScaled(out, value, rounded->digits, precision - 1 - rounded->exponent);
}

} // namespace kiln
