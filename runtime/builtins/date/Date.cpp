//===- Date.cpp - The Date constructor and its prototype ------------------===//

#include "runtime/builtins/date/Date.h"

#include "runtime/builtins/AgentState.h"
#include "runtime/builtins/Builtin.h"
#include "runtime/core/string/Utf8.h"

#include <cmath>
#include <cstdlib>

namespace kiln {
namespace {

enum class Zone : bool { Local, Utc };

/// As in Node, a program chooses its time zone by setting process.env.TZ.
void followTimeZoneVariable(Runtime &rt) {
  if (!rt.agent || !rt.agent->roots.environment)
    return;
  AgentState::Roots &roots = rt.agent->roots;
  // gc-safe: permanent.
  static const PropertyKey kName = PropertyKey::fromName(atomizeStatic(rt, "TZ"));
  Value zone = lookupOwnProperty(rt, roots.environment, kName).value;
  if (zone == roots.timeZone)
    return;
  roots.timeZone = zone;
  zone.isString() ? setenv("TZ", zone.asString()->toUtf8(rt).c_str(), 1) : unsetenv("TZ");
  reloadTimeZone();
}

Result<Date *> thisDate(Runtime &rt, Value self) {
  if (!self.is<Date>())
    return throwTypeError(rt, "this is not a Date object.");
  return self.as<Date>();
}

DateFields fieldsIn(Zone zone, double time) {
  return splitTime(zone == Zone::Local ? time + localOffsetAt(time) : time);
}

double timeFrom(Zone zone, const DateFields &fields) {
  return clipTime(zone == Zone::Local ? localToUtc(joinTime(fields)) : joinTime(fields));
}

double toFullYear(double year) {
  return std::trunc(year) >= 0 && std::trunc(year) <= 99 ? 1900 + std::trunc(year) : year;
}

Result<double> timeFromArguments(Runtime &rt, Zone zone, CallArgs args) {
  DateFields fields = {NAN, 0, 1};
  for (size_t i = 0; i < args.size() && i < kWeekday; ++i)
    fields[i] = TRY(toNumber(rt, args[i]));
  fields[kYear] = toFullYear(fields[kYear]);
  return timeFrom(zone, fields);
}

double parseString(Runtime &rt, String *text) {
  return isNarrowAscii(text->flatten(rt)) ? parseTime(text->latin1()) : parseTime(text->toUtf8(rt));
}

Result<double> timeFromValue(Runtime &rt, Value value) {
  if (value.isNumber())
    return clipTime(value.asNumber());
  if (value.is<Date>())
    return value.as<Date>()->time;
  Value primitive = TRY(toPrimitive(rt, value));
  return primitive.isString() ? parseString(rt, primitive.asString())
                              : clipTime(TRY(toNumber(rt, primitive)));
}

Result<double> getField(Runtime &rt, Value self, Zone zone, DateField field) {
  double time = TRY(thisDate(rt, self))->time;
  if (zone == Zone::Local)
    followTimeZoneVariable(rt);
  return std::isnan(time) ? time : fieldsIn(zone, time)[field];
}

/// Sets `first` and, as far as there are arguments, the `count - 1` fields after it.
Result<double> setFields(Runtime &rt, Value self, Zone zone, DateField first, size_t count,
                         CallArgs args, double (*adjust)(double) = nullptr) {
  Date *date = TRY(thisDate(rt, self));
  followTimeZoneVariable(rt);
  bool isValid = !std::isnan(date->time);
  DateFields fields = isValid ? fieldsIn(zone, date->time) : splitTime(0);
  for (size_t i = 0; i < std::clamp<size_t>(args.size(), 1, count); ++i)
    fields[first + i] = TRY(toNumber(rt, args[i]));
  if (!isValid && first != kYear)
    return NAN;
  if (adjust)
    fields[first] = adjust(fields[first]);
  return date->time = timeFrom(zone, fields);
}

std::string formatDateAndTime(double time) {
  return formatDatePart(time) + ' ' + formatTimePart(time);
}

Result<String *> formatDate(Runtime &rt, Value self, std::string (*format)(double)) {
  double time = TRY(thisDate(rt, self))->time;
  followTimeZoneVariable(rt);
  return String::fromLatin1(rt, std::isnan(time) ? "Invalid Date" : format(time));
}

} // namespace

KILN_CONSTRUCTOR("Date", 7, Instance)
Result<Value> dateConstructor(Runtime &rt, NewTarget newTarget, CallArgs args) {
  if (newTarget.isUndefined() || (!args.empty() && (args.size() > 1 || !args[0].isNumber())))
    followTimeZoneVariable(rt);
  if (newTarget.isUndefined())
    return String::fromLatin1(rt, formatDateAndTime(currentTime()));
  double time = args.empty()       ? currentTime()
                : args.size() == 1 ? TRY(timeFromValue(rt, args[0]))
                                   : TRY(timeFromArguments(rt, Zone::Local, args));
  Date *date = createObject<Date>(rt, TRY(prototypeFor(rt, newTarget, IntrinsicId::Date)));
  date->time = time;
  return date;
}

KILN_METHOD("Date", "now", 0, None)
double dateNow(Runtime &) { return currentTime(); }

KILN_METHOD("Date", "parse", 1, NoneOnPrimitives)
Result<double> dateParse(Runtime &rt, Value text) {
  followTimeZoneVariable(rt);
  return parseString(rt, TRY(toString(rt, text)));
}

KILN_METHOD("Date", "UTC", 7, NoneOnPrimitives)
Result<double> dateUtc(Runtime &rt, CallArgs args) {
  return timeFromArguments(rt, Zone::Utc, args);
}

#define KILN_DATE_FORMAT(name, format)                                                             \
  KILN_METHOD("Date.prototype", #name, 0, None)                                                    \
  Result<String *> date_##name(Runtime &rt, This self) { return formatDate(rt, self, format); }

KILN_DATE_FORMAT(toString, formatDateAndTime)
KILN_DATE_FORMAT(toDateString, formatDatePart)
KILN_DATE_FORMAT(toTimeString, formatTimePart)
KILN_ALIAS("Date.prototype", "toGMTString")
KILN_DATE_FORMAT(toUTCString, formatUtcTime)

KILN_METHOD("Date.prototype", "toISOString", 0, None)
Result<String *> dateToIsoString(Runtime &rt, This self) {
  if (std::isnan(TRY(thisDate(rt, self))->time))
    return throwRangeError(rt, "Invalid time value");
  return formatDate(rt, self, formatIsoTime);
}

#define KILN_DATE_GETTER(Name, zone, field)                                                        \
  KILN_METHOD("Date.prototype", "get" #Name, 0, Integer, None)                                     \
  Result<double> dateGet##Name(Runtime &rt, This self) { return getField(rt, self, zone, field); }
#define KILN_DATE_ACCESSORS(Name, zone, field, count)                                              \
  KILN_DATE_GETTER(Name, zone, field)                                                              \
  KILN_METHOD("Date.prototype", "set" #Name, count, NoneOnPrimitives)                              \
  Result<double> dateSet##Name(Runtime &rt, This self, CallArgs args) {                            \
    return setFields(rt, self, zone, field, count, args);                                          \
  }
#define KILN_DATE_FIELD(Name, field, count)                                                        \
  KILN_DATE_ACCESSORS(Name, Zone::Local, field, count)                                             \
  KILN_DATE_ACCESSORS(UTC##Name, Zone::Utc, field, count)

KILN_DATE_FIELD(FullYear, kYear, 3)
KILN_DATE_FIELD(Month, kMonth, 2)
KILN_DATE_FIELD(Date, kDay, 1)
KILN_DATE_FIELD(Hours, kHour, 4)
KILN_DATE_FIELD(Minutes, kMinute, 3)
KILN_DATE_FIELD(Seconds, kSecond, 2)
KILN_DATE_FIELD(Milliseconds, kMillisecond, 1)
KILN_DATE_GETTER(Day, Zone::Local, kWeekday)
KILN_DATE_GETTER(UTCDay, Zone::Utc, kWeekday)

KILN_METHOD("Date.prototype", "getYear", 0, Integer, None)
Result<double> dateGetYear(Runtime &rt, This self) { return TRY(dateGetFullYear(rt, self)) - 1900; }

KILN_METHOD("Date.prototype", "setYear", 1, NoneOnPrimitives)
Result<double> dateSetYear(Runtime &rt, This self, CallArgs args) {
  return setFields(rt, self, Zone::Local, kYear, 1, args, toFullYear);
}

KILN_METHOD("Date.prototype", "getTime", 0, None)
KILN_METHOD("Date.prototype", "valueOf", 0, None)
Result<double> dateGetTime(Runtime &rt, This self) { return TRY(thisDate(rt, self))->time; }

KILN_METHOD("Date.prototype", "setTime", 1, NoneOnPrimitives)
Result<double> dateSetTime(Runtime &rt, This self, Value time) {
  Date *date = TRY(thisDate(rt, self));
  return date->time = clipTime(TRY(toNumber(rt, time)));
}

KILN_METHOD("Date.prototype", "getTimezoneOffset", 0, Integer, None)
Result<double> dateGetTimezoneOffset(Runtime &rt, This self) {
  double time = TRY(thisDate(rt, self))->time;
  followTimeZoneVariable(rt);
  return std::isnan(time) ? time : (0 - localOffsetAt(time)) / kMsPerMinute;
}

KILN_METHOD("Date.prototype", "toJSON", 1, String)
Result<Value> dateToJson(Runtime &rt, This self) {
  Object *object = TRY(thisObject(rt, self, "Date.prototype.toJSON"));
  Value time = TRY(toPrimitive(rt, object, PreferredType::Number));
  if (time.isNumber() && !std::isfinite(time.asNumber()))
    return Value::null();
  return invoke(rt, object, names::toISOString);
}

KILN_METHOD("Date.prototype", "@@toPrimitive", 1)
Result<Value> dateToPrimitive(Runtime &rt, This self, Value hint) {
  Object *object = TRY(thisAs<Object>(rt, self, "Date.prototype [ @@toPrimitive ]"));
  auto is = [&](StaticName name) { return strictEquals(rt, hint, name.string()); };
  if (!is(names::number) && !is(names::string) && !is(names::default_))
    return throwTypeError(rt, "Invalid hint: {}", hint);
  return ordinaryToPrimitive(rt, object,
                             is(names::number) ? PreferredType::Number : PreferredType::String);
}

} // namespace kiln
