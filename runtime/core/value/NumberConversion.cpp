//===- NumberConversion.cpp - Numbers to and from integers and text -------===//

#include "runtime/core/value/NumberConversion.h"

#include "runtime/core/state/Runtime.h"
#include "runtime/core/string/AtomTable.h"
#include "runtime/core/string/Atoms.h"
#include "runtime/core/string/ShortInteger.h"
#include "runtime/core/value/NumberText.h"

#include <charconv>
#include <cmath>
#include <fast_float/fast_float.h>

namespace kiln {
namespace {

constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();

/// The digits of a literal with a 0x, 0o or 0b prefix.
double parsePowerOfTwoRadix(std::string_view digits, int bitsPerDigit) {
  uint64_t leadingBits = 0;
  int exponent = 0;
  for (char c : digits) {
    uint8_t digit = 0;
    if (std::from_chars(&c, &c + 1, digit, 1 << bitsPerDigit).ec != std::errc())
      return kNaN;
    if (leadingBits >> (64 - bitsPerDigit) == 0) {
      leadingBits = leadingBits << bitsPerDigit | digit;
    } else {
      // The lowest bit lies below the precision of a double, and only breaks ties.
      leadingBits |= digit != 0;
      exponent = std::min(exponent + bitsPerDigit, 2048);
    }
  }
  return std::ldexp(static_cast<double>(leadingBits), exponent);
}

double parseNumericLiteral(std::string_view text) {
  if (int bitsPerDigit = bitsPerDigitOfPrefix(text))
    return parsePowerOfTwoRadix(text.substr(2), bitsPerDigit);
  size_t length = 0;
  double value = parseDecimalPrefix(text, length);
  return length == text.size() ? value : kNaN;
}

/// For up to eight digits, which take one word of the cell.
String *shortIntegerToString(Runtime &rt, uint32_t value) {
  auto *string = rt.heap.allocateCell<String>(String::headerWith(0), sizeof(uint64_t));
  auto *chars = reinterpret_cast<char *>(string + 1);
  string->cachedHash = 0;
  string->chars = chars;
  // Counted apart from the digits, so that what needs only the length need not wait for those.
  static constexpr uint32_t kPowers[] = {0,       10,        100,        1000,       10'000,
                                         100'000, 1'000'000, 10'000'000, 100'000'000};
  uint32_t estimate = std::bit_width(value) * 1233 >> 12;
  uint32_t length = estimate + (value >= kPowers[estimate]);
  string->length = length;
  uint64_t digits = (eightDigitsOf(value) | kEightZeros) >> 8 * (sizeof digits - length);
  std::memcpy(chars, &digits, sizeof digits);
  return string;
}

} // namespace

uint8_t doubleToUint8Clamped(double value) {
  if (!(value > 0))
    return 0;
  return value >= 255 ? 255 : static_cast<uint8_t>(std::nearbyint(value));
}

double numberRemainder(double dividend, double divisor) {
  // Integer division is exact here, and many times faster than fmod.
  constexpr double kLimit = 0x1p63;
  if (dividend > 0 && dividend < kLimit && divisor >= 1 && divisor < kLimit) {
    auto a = static_cast<int64_t>(dividend);
    auto b = static_cast<int64_t>(divisor);
    if (static_cast<double>(a) == dividend && static_cast<double>(b) == divisor)
      return static_cast<double>(a % b);
  }
  return std::fmod(dividend, divisor);
}

double numberPower(double base, double exponent) {
  if (exponent == 2)
    return base * base;
  if (std::isnan(exponent) || (std::isinf(exponent) && std::fabs(base) == 1))
    return kNaN;
  return std::pow(base, exponent);
}

String *numberToString(Runtime &rt, double value) {
  Value number = Value::fromUntrustedDouble(value);
  auto &recent = rt.atoms->numberStrings[number.bits() * 0x9E3779B97F4A7C15 >> 56];
  if (recent.number != number) {
    char text[kNumberTextRoom];
    String *string = String::fromLatin1(rt, {text, writeNumber(text, value)});
    recent = {number, string};
  }
  return recent.string;
}

String *int32ToString(Runtime &rt, int32_t value) {
  constexpr uint32_t kSmallIntegerCount = 2048;
  auto convert = [&] {
    char text[kNumberTextRoom];
    return String::fromLatin1(rt, {text, writeInteger(text, value)});
  };
  auto index = static_cast<uint32_t>(value);
  if (index >= kSmallIntegerCount)
    return index < 100'000'000 ? shortIntegerToString(rt, index) : convert();
  std::vector<String *> &known = rt.atoms->smallIntegerStrings;
  if (index >= known.size())
    known.resize(index + 1);
  if (!known[index]) {
    known[index] = atomize(rt, convert());
    rt.heap.makePermanent(known[index]);
  }
  return known[index];
}

int bitsPerDigitOfPrefix(std::string_view text) {
  char letter = text.size() > 2 && text[0] == '0' ? static_cast<char>(text[1] | 0x20) : 0;
  return letter == 'x' ? 4 : letter == 'o' ? 3 : letter == 'b' ? 1 : 0;
}

double parseDecimalPrefix(std::string_view text, size_t &length) {
  // The library takes no plus sign, and other spellings of infinity than the language's.
  size_t start = text.starts_with('+') || text.starts_with('-') ? 1 : 0;
  std::string_view digits = text.substr(start);
  constexpr std::string_view kInfinity = "Infinity";
  double value = kNaN;
  length = 0;
  if (digits.starts_with(kInfinity)) {
    value = std::numeric_limits<double>::infinity();
    length = start + kInfinity.size();
  } else if (!digits.empty() && (digits[0] == '.' || (digits[0] >= '0' && digits[0] <= '9'))) {
    const char *end =
        fast_float::from_chars(digits.data(), digits.data() + digits.size(), value).ptr;
    length = end == digits.data() ? 0 : end - text.data();
  }
  return length != 0 && text[0] == '-' ? -value : value;
}

double stringToNumber(Runtime &rt, String *string) {
  if (int32_t integer = shortIntegerOf(string->flatten(rt)); integer >= 0)
    return integer;
  if (string->length != 0 && !string->isTwoByte() && string->at(0) >= '0' && string->at(0) <= '9') {
    std::string_view text = string->latin1();
    if (double value = 0; fast_float::from_chars(text.begin(), text.end(), value).ptr == text.end())
      return value;
  }
  string = trimWhitespace(rt, string);
  if (string->isTwoByte())
    string = String::fromUtf16(rt, string->utf16());
  if (string->isTwoByte())
    return kNaN;
  return string->length == 0 ? 0 : parseNumericLiteral(string->latin1());
}

} // namespace kiln
