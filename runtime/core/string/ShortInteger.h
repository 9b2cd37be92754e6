//===- ShortInteger.h - Reads a string of up to eight digits at once ------===//
#pragma once

#include "runtime/core/string/StringBuilder.h"
#include "runtime/core/value/NumberText.h"

namespace kiln {

/// Of eight characters less kEightZeros: the top bit is set in the first that is no digit.
inline uint64_t nonDigitsAmong(uint64_t digits) {
  return (digits | (digits + 0x7676767676767676)) & 0x8080808080808080;
}

/// The number that the bytes of a word spell, which are digits in the order of a text.
inline uint32_t valueOfEightDigits(uint64_t digits) {
  uint64_t twos = (digits * 10 + (digits >> 8)) & 0x00FF00FF00FF00FF;
  uint64_t fours = (twos * 100 + (twos >> 16)) & 0x0000FFFF0000FFFF;
  return static_cast<uint32_t>(fours * 10000 + (fours >> 32));
}

/// Negative if the flat `string` is anything else, and now and then even if it is one.
inline int32_t shortIntegerOf(const String *string) {
  uint64_t text = 0;
  if (string->length - 1 >= sizeof text || string->isTwoByte() ||
      !staysInPage(string->chars, sizeof text))
    return -1;
  std::memcpy(&text, string->chars, sizeof text);
  uint64_t digits = (text ^ kEightZeros) << (64 - 8 * string->length);
  return nonDigitsAmong(digits) != 0 ? -1 : static_cast<int32_t>(valueOfEightDigits(digits));
}

} // namespace kiln
