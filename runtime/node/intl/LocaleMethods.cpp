//===- LocaleMethods.cpp - The language's methods that depend on a locale -===//
//
// Each checks its receiver, and leaves the rest to the scripts of Intl.
//
//===----------------------------------------------------------------------===//

#include "runtime/builtins/ThisPrimitive.h"
#include "runtime/builtins/date/Date.h"
#include "runtime/builtins/text/Text.h"
#include "runtime/core/value/NumberText.h"
#include "runtime/node/Library.h"

#include <cmath>

namespace kiln {
namespace {

/// A function of a script, which is looked up once.
struct IntlFunction {
  Result<Value> operator()(Runtime &rt, std::initializer_list<Value> args) {
    if (function.isEmpty()) {
      function = TRY(getProperty(rt, TRY(requireLibrary(rt, script)), keyOf(rt, name)));
      rt.heap.addRootRange({&function, 1});
    }
    return call(rt, function, Value::undefined(), args);
  }

  const char *script;
  const char *name;
  Value function = Value::empty();
};

constinit IntlFunction compareInLocale{"internal/intl/collator", "compareInLocale"};
constinit IntlFunction usesRootOrder{"internal/intl/collator", "usesRootOrder"};
constinit IntlFunction numberInLocale{"internal/intl/number_format", "numberInLocale"};
constinit IntlFunction isAmerican{"internal/intl/number_format", "isAmerican"};
constinit IntlFunction timeInLocale{"internal/intl/date_time_format", "timeInLocale"};

/// Whether the default locale sorts ASCII as the root locale does. Unknown until Intl is loaded.
std::optional<bool> sortsAsRoot;

/// The order of the root locale, if both have only ASCII that is not ignored; else nothing.
std::optional<int32_t> compareAscii(const String *a, const String *b) {
  static constexpr auto kRanks = [] {
    std::array<uint8_t, 256> ranks{};
    for (uint8_t rank = 0;
         char c : std::string_view("\t\n\v\f\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$0123456789"
                                   "abcdefghijklmnopqrstuvwxyz"))
      ranks[c] = ++rank;
    for (char c = 'a'; c <= 'z'; ++c)
      ranks[c ^ 0x20] = ranks[c];
    return ranks;
  }();
  if (a->isTwoByte() || b->isTwoByte())
    return std::nullopt;
  // Lower case comes first, and only breaks ties.
  int32_t caseOrder = 0;
  for (uint32_t i = 0; i < a->length || i < b->length; ++i) {
    auto rankAt = [i](const String *text) {
      return i < text->length ? kRanks[text->latin1Chars()[i]] : -1;
    };
    int left = rankAt(a);
    int right = rankAt(b);
    if (left == 0 || right == 0)
      return std::nullopt;
    if (left != right)
      return left < right ? -1 : 1;
    if (caseOrder == 0 && a->at(i) != b->at(i))
      caseOrder = a->at(i) > b->at(i) ? -1 : 1;
  }
  return caseOrder;
}

/// Whether the default locale is en-US. Unknown until Intl is loaded.
std::optional<bool> defaultsToAmerican;

/// As ICU does for en-US with no options: the shortest digits, rounded to three after the point.
/// Null for a number that is not of a usual size.
String *formatAmerican(Runtime &rt, double number) {
  constexpr ptrdiff_t kFractionDigits = 3;
  double magnitude = std::fabs(number);
  if (!(magnitude >= 1e-3 && magnitude < 1e15) && magnitude != 0)
    return nullptr;
  char digits[kNumberTextRoom] = {};
  char *end = writeNumber(digits, magnitude);
  char *point = std::find(digits, end, '.');
  if (end - point > kFractionDigits + 1) {
    uint64_t thousandths = 0;
    for (char c : std::string_view(digits, point + kFractionDigits + 1))
      thousandths = c == '.' ? thousandths : thousandths * 10 + (c - '0');
    thousandths += point[kFractionDigits + 1] >= '5';
    point = writeUnsigned(digits, thousandths / 1000);
    end = writeUnsigned(point, 1000 + thousandths % 1000);
    *point = '.';
    while (end != point && (end[-1] == '0' || end[-1] == '.'))
      --end;
  }
  char text[kNumberTextRoom] = "-";
  char *out = text + std::signbit(number);
  for (const char *digit = digits; digit != end; ++digit) {
    if (digit != digits && digit < point && (point - digit) % 3 == 0)
      *out++ = ',';
    *out++ = *digit;
  }
  return String::fromLatin1(rt, {text, out});
}

/// `fields` is "date", "time" or "all".
Result<Value> dateInLocale(Runtime &rt, Value self, CallArgs args, std::string_view fields) {
  if (!self.is<Date>())
    return throwTypeError(rt, "this is not a Date object.");
  return timeInLocale(
      rt, {Value::number(self.as<Date>()->time), args[0], args[1], atomizeStatic(rt, fields)});
}

} // namespace

KILN_METHOD("String.prototype", "localeCompare", 1, Integer)
Result<Value> stringLocaleCompare(Runtime &rt, This self, Value that, Value locales,
                                  Value options) {
  String *string = TRY(thisString(rt, self, "localeCompare"));
  String *other = TRY(toFlatString(rt, that));
  if (!sortsAsRoot)
    sortsAsRoot = toBoolean(TRY(usesRootOrder(rt, {})));
  if (*sortsAsRoot && locales.isUndefined() && options.isUndefined())
    if (std::optional<int32_t> order = compareAscii(string, other))
      return Value::int32(*order);
  return compareInLocale(rt, {string, other, locales, options});
}

KILN_METHOD("Number.prototype", "toLocaleString", 0, String)
Result<Value> numberToLocaleString(Runtime &rt, This self, Value locales, Value options) {
  Value number = TRY(thisPrimitive<&Value::isNumber>(rt, self, "Number", "toLocaleString"));
  if (!defaultsToAmerican)
    defaultsToAmerican = toBoolean(TRY(isAmerican(rt, {})));
  String *tag = locales.isString() ? locales.asString()->flatten(rt) : nullptr;
  if (options.isUndefined() && (tag ? !tag->isTwoByte() && tag->latin1() == "en-US"
                                    : locales.isUndefined() && *defaultsToAmerican))
    if (String *text = formatAmerican(rt, number.asNumber()))
      return text;
  return numberInLocale(rt, {number, locales, options});
}

KILN_METHOD("BigInt.prototype", "toLocaleString", 0, String)
Result<Value> bigIntToLocaleString(Runtime &rt, This self, Value locales, Value options) {
  Value number = TRY(thisPrimitive<&Value::isBigInt>(rt, self, "BigInt", "toLocaleString"));
  return numberInLocale(rt, {number, locales, options});
}

KILN_METHOD("Date.prototype", "toLocaleString", 0, String)
Result<Value> dateToLocaleString(Runtime &rt, This self, CallArgs args) {
  return dateInLocale(rt, self, args, "all");
}

KILN_METHOD("Date.prototype", "toLocaleDateString", 0, String)
Result<Value> dateToLocaleDateString(Runtime &rt, This self, CallArgs args) {
  return dateInLocale(rt, self, args, "date");
}

KILN_METHOD("Date.prototype", "toLocaleTimeString", 0, String)
Result<Value> dateToLocaleTimeString(Runtime &rt, This self, CallArgs args) {
  return dateInLocale(rt, self, args, "time");
}

} // namespace kiln
