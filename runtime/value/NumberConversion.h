//===- NumberConversion.h - Numbers to and from integers and text ---------===//
#pragma once

#include "runtime/value/Value.h"

#include <emmintrin.h>
#include <string_view>

namespace kiln {

inline constexpr int64_t kMaxSafeInteger = (int64_t{1} << 53) - 1;

int32_t hugeDoubleToInt32(double value);

/// ECMA-262 #sec-toint32
inline int32_t doubleToInt32(double value) {
  int64_t truncated = _mm_cvttsd_si64(_mm_set_sd(value));
  return truncated != INT64_MIN ? static_cast<int32_t>(truncated) : hugeDoubleToInt32(value);
}

/// ECMA-262 #sec-touint8clamp
uint8_t doubleToUint8Clamped(double value);
/// The `%` and `**` of numbers.
double numberRemainder(double dividend, double divisor);
double numberPower(double base, double exponent);

String *numberToString(Runtime &rt, double value);
String *int32ToString(Runtime &rt, int32_t value);

/// ECMA-262 #sec-stringtonumber
double stringToNumber(Runtime &rt, String *string);
/// 4, 3 or 1 if `text` has more after a 0x, 0o or 0b; else 0.
int bitsPerDigitOfPrefix(std::string_view text);
/// Reads the longest StrDecimalLiteral that starts `text`. Sets `length` to 0 if there is none.
double parseDecimalPrefix(std::string_view text, size_t &length);

} // namespace kiln
