//===- NumberText.cpp - Writes numbers in base 10 -------------------------===//

#include "runtime/core/value/NumberText.h"

#include "runtime/core/value/NumberConversion.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <dragonbox/dragonbox.h>
#include <optional>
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
  int estimate = std::bit_width(significand) * 1233 >> 12;
  int first = exponent + estimate - (significand < kPowersOfTen[estimate]);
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
  return whole != 0 ? writeWithPoint(out, significand, whole, -exponent)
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
