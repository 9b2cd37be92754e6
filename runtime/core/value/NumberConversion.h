//===- NumberConversion.h - Numbers to and from integers and text ---------===//
#pragma once

#include "frontend/bytecode/ToInt32.h"
#include "runtime/core/value/Value.h"

#include <string_view>

namespace kiln {

inline constexpr int64_t kMaxSafeInteger = (int64_t{1} << 53) - 1;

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
