//===- Number.cpp - The Number constructor, and numbers as text -----------===//

#include "runtime/builtins/ThisPrimitive.h"
#include "runtime/core/bigint/BigInt.h"
#include "runtime/core/value/NumberText.h"

#include <charconv>
#include <cmath>
#include <double-conversion/double-to-string.h>

namespace kiln {
namespace {

using Converter = double_conversion::DoubleToStringConverter;

constexpr int kMaxDigits = 100;
constexpr std::string_view kDigits = "0123456789abcdefghijklmnopqrstuvwxyz";

Result<double> thisNumber(Runtime &rt, Value self, const char *method) {
  return TRY(thisPrimitive<&Value::isNumber>(rt, self, "Number", method)).asNumber();
}

using Format = bool (Converter::*)(double, int, double_conversion::StringBuilder *) const;

String *formatWith(Runtime &rt, Format format, double number, int digits) {
  char buffer[kMaxDigits + 32];
  double_conversion::StringBuilder text(buffer, sizeof buffer);
  (Converter::EcmaScriptConverter().*format)(number, digits, &text);
  return String::fromLatin1(rt, {buffer, static_cast<size_t>(text.position())});
}

/// Gives just enough digits to tell `fraction` from numbers that are `margin` away. Returns
/// whether rounding carried into the whole part.
bool appendFractionDigits(std::string &digits, double fraction, double margin, int radix) {
  while (fraction >= margin) {
    fraction *= radix;
    margin *= radix;
    int digit = static_cast<int>(fraction);
    fraction -= digit;
    bool isNearerAbove = fraction > 0.5 || (fraction == 0.5 && digit % 2 == 1);
    if (!isNearerAbove || fraction + margin <= 1) {
      digits += kDigits[digit];
      continue;
    }
    while (digit + 1 == radix) {
      if (digits.empty())
        return true;
      digit = kDigits.find(digits.back());
      digits.pop_back();
    }
    digits += kDigits[digit + 1];
    break;
  }
  return false;
}

std::string formatInRadix(double number, int radix) {
  double magnitude = std::abs(number);
  double whole = std::floor(magnitude);
  double margin = std::max((std::nextafter(magnitude, INFINITY) - magnitude) / 2,
                           std::numeric_limits<double>::denorm_min());
  std::string fraction;
  if (appendFractionDigits(fraction, magnitude - whole, margin, radix))
    whole += 1;

  // Backwards. Digits beyond the precision of a double are zeros.
  std::string text;
  while (whole / radix >= 0x1p53) {
    whole /= radix;
    text += '0';
  }
  do {
    double digit = std::fmod(whole, radix);
    text += kDigits[static_cast<int>(digit)];
    whole = (whole - digit) / radix;
  } while (whole > 0);
  if (number < 0)
    text += '-';
  std::ranges::reverse(text);
  return fraction.empty() ? text : text + '.' + fraction;
}

} // namespace

KILN_CONSTRUCTOR("Number", 1, Number, NoneOnPrimitives)
Result<Value> numberConstructor(Runtime &rt, NewTarget newTarget, CallArgs args) {
  if (args[0].isString() && newTarget.isUndefined())
    return Value::number(stringToNumber(rt, args[0].asString()));
  Value number = args.empty() ? Value::int32(0) : TRY(toNumeric(rt, args[0]));
  if (number.isBigInt())
    number = Value::number(number.as<BigInt>()->toDouble());
  return wrapIfConstructing(rt, newTarget, IntrinsicId::Number, number);
}

KILN_METHOD("Number", "isFinite", 1, None)
bool numberIsFinite(Value value) { return value.isNumber() && std::isfinite(value.asNumber()); }

KILN_METHOD("Number", "isInteger", 1, None)
bool numberIsInteger(Value value) {
  return numberIsFinite(value) && std::trunc(value.asNumber()) == value.asNumber();
}

KILN_METHOD("Number", "isNaN", 1, None)
bool numberIsNaN(Value value) { return value.isDouble() && std::isnan(value.asDouble()); }

KILN_METHOD("Number", "isSafeInteger", 1, None)
bool numberIsSafeInteger(Value value) {
  return numberIsInteger(value) && std::abs(value.asNumber()) <= kMaxSafeInteger;
}

KILN_SET_UP("Number")
void setUpNumber(Runtime &rt, Object *constructor) {
  using Limits = std::numeric_limits<double>;
  constexpr std::pair<std::string_view, double> kConstants[] = {
      {"MAX_VALUE", Limits::max()},
      {"MIN_VALUE", Limits::denorm_min()},
      {"NaN", Limits::quiet_NaN()},
      {"NEGATIVE_INFINITY", -Limits::infinity()},
      {"POSITIVE_INFINITY", Limits::infinity()},
      {"MAX_SAFE_INTEGER", kMaxSafeInteger},
      {"MIN_SAFE_INTEGER", -kMaxSafeInteger},
      {"EPSILON", Limits::epsilon()}};
  for (auto [name, value] : kConstants)
    constructor->defineDirect(rt, keyOf(rt, name), Value::fromDouble(value), attribute::kNone);
}

KILN_METHOD("Number.prototype", "toExponential", 1, NoneOnPrimitives)
Result<String *> numberToExponential(Runtime &rt, This self, Value fractionDigits) {
  double number = TRY(thisNumber(rt, self, "toExponential"));
  int64_t digits = TRY(toSaturatedInteger(rt, fractionDigits));
  if (!std::isfinite(number))
    return numberToString(rt, number);
  if (digits < 0 || digits > kMaxDigits)
    return throwRangeError(rt, "toExponential() argument must be between 0 and 100");
  char text[kNumberTextRoom];
  if (char *end = fractionDigits.isUndefined() ? nullptr : writeExponential(text, number, digits))
    return String::fromLatin1(rt, {text, end});
  return formatWith(rt, &Converter::ToExponential, number,
                    fractionDigits.isUndefined() ? -1 : digits);
}

KILN_METHOD("Number.prototype", "toFixed", 1, NoneOnPrimitives)
Result<String *> numberToFixed(Runtime &rt, This self, Value fractionDigits) {
  double number = TRY(thisNumber(rt, self, "toFixed"));
  int64_t digits = TRY(toSaturatedInteger(rt, fractionDigits));
  if (digits < 0 || digits > kMaxDigits)
    return throwRangeError(rt, "toFixed() digits argument must be between 0 and 100");
  if (!(std::abs(number) < 1e21))
    return numberToString(rt, number);
  char text[kNumberTextRoom];
  if (char *end = writeFixed(text, number, digits))
    return String::fromLatin1(rt, {text, end});
  return formatWith(rt, &Converter::ToFixed, number, digits);
}

KILN_METHOD("Number.prototype", "toPrecision", 1, NoneOnPrimitives)
Result<String *> numberToPrecision(Runtime &rt, This self, Value precision) {
  double number = TRY(thisNumber(rt, self, "toPrecision"));
  int64_t digits = TRY(toSaturatedInteger(rt, precision));
  if (precision.isUndefined() || !std::isfinite(number))
    return numberToString(rt, number);
  if (digits < 1 || digits > kMaxDigits)
    return throwRangeError(rt, "toPrecision() argument must be between 1 and 100");
  char text[kNumberTextRoom];
  if (char *end = writeWithPrecision(text, number, digits))
    return String::fromLatin1(rt, {text, end});
  return formatWith(rt, &Converter::ToPrecision, number, digits);
}

KILN_METHOD("Number.prototype", "toString", 1, NoneOnPrimitives)
Result<String *> numberToStringInRadix(Runtime &rt, This self, Value radixValue) {
  double number = TRY(thisNumber(rt, self, "toString"));
  int64_t radix = radixValue.isUndefined() ? 10 : TRY(toSaturatedInteger(rt, radixValue));
  if (radix < 2 || radix > 36)
    return throwRangeError(rt, "toString() radix argument must be between 2 and 36");
  if (radix == 10 && self.isInt32())
    return int32ToString(rt, self.asInt32());
  if (radix == 10 || !std::isfinite(number))
    return numberToString(rt, number);
  if (!numberIsSafeInteger(Value::fromDouble(number)))
    return String::fromLatin1(rt, formatInRadix(number, radix));
  char buffer[64];
  char *end = std::to_chars(buffer, std::end(buffer), static_cast<int64_t>(number), radix).ptr;
  return String::fromLatin1(rt, {buffer, end});
}

KILN_METHOD("Number.prototype", "valueOf", 0, None)
Result<double> numberValueOf(Runtime &rt, This self) { return thisNumber(rt, self, "valueOf"); }

} // namespace kiln
