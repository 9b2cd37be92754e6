//===- NumberText.h - Writes numbers in base 10 ---------------------------===//
//
// Each function gives the end of its text. It writes whole words, and so a little more.
//
//===----------------------------------------------------------------------===//
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

namespace kiln {

/// The room that each function here needs.
inline constexpr size_t kNumberTextRoom = 48;

/// The digits of `value`, which is below 10^8, as the bytes of a word in the order of the text.
inline uint64_t eightDigitsOf(uint32_t value) {
  // Each step splits all the lanes at once, dividing by a multiplication.
  uint64_t fours = value / 10000 | uint64_t{value % 10000} << 32;
  uint64_t hundreds = (fours * 10486 >> 20) & 0x0000007F0000007F;
  uint64_t twos = hundreds | (fours - hundreds * 100) << 16;
  uint64_t tens = (twos * 103 >> 10) & 0x000F000F000F000F;
  return tens | (twos - tens * 10) << 8;
}

inline constexpr uint64_t kEightZeros = 0x3030303030303030;

[[gnu::always_inline]] inline char *writeUnsigned(char *out, uint64_t value) {
  constexpr uint64_t kGroup = 100'000'000;
  auto write = [&out](uint32_t group, bool isFirst) {
    uint64_t digits = eightDigitsOf(group);
    int zeros = isFirst ? std::countr_zero(digits | uint64_t{1} << 56) / 8 : 0;
    digits = (digits | kEightZeros) >> 8 * zeros;
    std::memcpy(out, &digits, sizeof digits);
    out += sizeof digits - zeros;
  };
  if (value < kGroup) {
    write(value, true);
    return out;
  }
  uint64_t high = value / kGroup;
  if (high >= kGroup) {
    write(high / kGroup, true);
    write(high % kGroup, false);
  } else {
    write(high, true);
  }
  write(value % kGroup, false);
  return out;
}

inline char *writeInteger(char *out, int64_t value) {
  *out = '-';
  return writeUnsigned(out + (value < 0), value < 0 ? 0 - static_cast<uint64_t>(value) : value);
}

/// Number::toString.
char *writeNumber(char *out, double value);
// As the methods of Number. They give null where 64 bits do not hold the digits.
char *writeFixed(char *out, double value, int fractionDigits);
char *writeExponential(char *out, double value, int fractionDigits);
char *writeWithPrecision(char *out, double value, int precision);

} // namespace kiln
