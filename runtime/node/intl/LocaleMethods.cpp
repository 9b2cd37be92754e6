//===- LocaleMethods.cpp - The language's methods that depend on a locale -===//
//
// Each checks its receiver, and leaves the rest to the scripts of Intl.
//
//===----------------------------------------------------------------------===//

#include "runtime/builtins/core/ThisPrimitive.h"
#include "runtime/builtins/date/Date.h"
#include "runtime/builtins/text/Text.h"
#include "runtime/node/Library.h"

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
constinit IntlFunction numberInLocale{"internal/intl/number_format", "numberInLocale"};
constinit IntlFunction timeInLocale{"internal/intl/date_time_format", "timeInLocale"};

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
  return compareInLocale(rt, {string, TRY(toString(rt, that)), locales, options});
}

KILN_METHOD("Number.prototype", "toLocaleString", 0, String)
Result<Value> numberToLocaleString(Runtime &rt, This self, Value locales, Value options) {
  Value number = TRY(thisPrimitive<&Value::isNumber>(rt, self, "Number", "toLocaleString"));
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
