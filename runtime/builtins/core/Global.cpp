//===- Global.cpp - The global object's values and number parsers ---------===//

#include "runtime/builtins/core/Core.h"
#include "runtime/builtins/text/Text.h"
#include "runtime/core/string/ShortInteger.h"

#include <cmath>

namespace kiln {
namespace {

/// The characters after any white space, as far as they are ASCII.
std::string_view asciiPrefix(String *string, std::string &storage) {
  uint32_t start = 0;
  while (start < string->length && isWhitespace(string->at(start)))
    ++start;
  if (!string->isTwoByte())
    return string->latin1().substr(start);
  for (char16_t unit : string->utf16().substr(start)) {
    if (unit <= ' ' || unit >= 0x7F)
      break;
    storage += static_cast<char>(unit);
  }
  return storage;
}

/// Rounds once, at the end: bits that do not fit only say whether a tie is really one.
double parseBinaryDigits(std::string_view digits, int bitsPerDigit) {
  uint64_t bits = 0;
  int64_t exponent = 0;
  for (char digit : digits) {
    if (bits >> (64 - bitsPerDigit) == 0) {
      bits = bits << bitsPerDigit | digitValue(digit);
    } else {
      bits |= digitValue(digit) != 0;
      exponent += bitsPerDigit;
    }
  }
  return std::ldexp(static_cast<double>(bits), std::min<int64_t>(exponent, INT16_MAX));
}

double parseDigits(std::string_view digits, uint32_t radix) {
  constexpr size_t kExactDigits = 10;
  if (digits.size() > kExactDigits && radix == 10) {
    size_t length;
    return parseDecimalPrefix(digits, length);
  }
  if (digits.size() > kExactDigits && std::has_single_bit(radix))
    return parseBinaryDigits(digits, std::countr_zero(radix));
  // In parts of 32 bits, which is how Node rounds.
  double number = 0;
  for (size_t i = 0; i < digits.size();) {
    uint32_t part = 0;
    uint32_t scale = 1;
    for (; i < digits.size() && scale * radix <= UINT32_MAX / 36; ++i, scale *= radix)
      part = part * radix + digitValue(digits[i]);
    number = number * scale + part;
  }
  return number;
}

[[gnu::noinline]] Value parseAnyInteger(String *string, int32_t radix) {
  std::string storage;
  std::string_view text = asciiPrefix(string, storage);
  bool isNegative = text.starts_with('-');
  if (isNegative || text.starts_with('+'))
    text.remove_prefix(1);
  if ((radix == 0 || radix == 16) && (text.starts_with("0x") || text.starts_with("0X"))) {
    text.remove_prefix(2);
    radix = 16;
  } else if (radix == 0) {
    radix = 10;
  }
  if (radix < 2 || radix > 36)
    return Value::nan();
  size_t length = 0;
  while (length < text.size() && digitValue(text[length]) < radix)
    ++length;
  if (length == 0)
    return Value::nan();
  double number = parseDigits(text.substr(0, length), radix);
  return Value::number(isNegative ? -number : number);
}

} // namespace

KILN_METHOD("globalThis", "parseFloat", 1, NoneOnPrimitives)
KILN_ALIAS("Number", "parseFloat")
Result<double> globalParseFloat(Runtime &rt, Value input) {
  std::string storage;
  size_t length;
  double number = parseDecimalPrefix(asciiPrefix(TRY(toFlatString(rt, input)), storage), length);
  return length == 0 ? NAN : number;
}

KILN_METHOD("globalThis", "parseInt", 2, Integer, NoneOnPrimitives)
KILN_ALIAS("Number", "parseInt")
Result<Value> globalParseInt(Runtime &rt, Value input, Value radixValue) {
  if (input.isInt32() && (radixValue.isUndefined() || radixValue == Value::int32(10)))
    return input;
  String *string = TRY(toFlatString(rt, input));
  int32_t radix = radixValue.isUndefined() ? 0 : TRY(toInt32(rt, radixValue));
  if (int32_t number = radix == 0 || radix == 10 ? shortIntegerOf(string) : -1; number >= 0)
    return Value::int32(number);
  return parseAnyInteger(string, radix);
}

KILN_METHOD("globalThis", "isFinite", 1, NoneOnPrimitives)
Result<bool> globalIsFinite(Runtime &rt, Value value) {
  return std::isfinite(TRY(toNumber(rt, value)));
}

KILN_METHOD("globalThis", "isNaN", 1, NoneOnPrimitives)
Result<bool> globalIsNaN(Runtime &rt, Value value) { return std::isnan(TRY(toNumber(rt, value))); }

KILN_SET_UP("globalThis")
void setUpGlobal(Runtime &rt, Object *global) {
  global->defineDirect(rt, keyOf(rt, "Infinity"), Value::fromDouble(INFINITY), attribute::kNone);
  global->defineDirect(rt, keyOf(rt, "NaN"), Value::nan(), attribute::kNone);
  global->defineDirect(rt, names::undefined, Value::undefined(), attribute::kNone);
  global->defineDirect(rt, names::global, global);
}

} // namespace kiln
