//===- Calendar.cpp - Time values, their fields and the local time zone ---===//
//
// Time zones come from the C library, which follows TZ and the system's database.
//
//===----------------------------------------------------------------------===//

#include "runtime/builtins/date/Calendar.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <ctime>

namespace kiln {
namespace {

constexpr double kMaxTime = 8.64e15;
/// The calendar repeats every 400 years. Counting from 1 March puts each leap day last.
constexpr int64_t kDaysPerEra = 146'097;
constexpr int64_t kDaysFromYear0MarchTo1970 = 719'468;

constexpr const char *kWeekdayNames[] = {"Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"};

int64_t floorDivide(int64_t a, int64_t b) { return a / b - (a % b < 0); }

int64_t daysBeforeYear(int64_t yearOfEra) {
  return yearOfEra * 365 + yearOfEra / 4 - yearOfEra / 100;
}
int64_t daysBeforeMonth(int64_t monthFromMarch) { return (153 * monthFromMarch + 2) / 5; }

/// The day on which a month starts. `month` may be any integer.
int64_t firstDayOf(int64_t year, int64_t month) {
  int64_t months = year * 12 + month - 2;
  int64_t era = floorDivide(months, 400 * 12);
  months -= era * 400 * 12;
  return era * kDaysPerEra + daysBeforeYear(months / 12) + daysBeforeMonth(months % 12) -
         kDaysFromYear0MarchTo1970;
}

tm localFieldsAt(double time) {
  time_t seconds = floorDivide(static_cast<int64_t>(time), 1000);
  tm fields{};
  localtime_r(&seconds, &fields);
  return fields;
}

/// Asking the C library is slow. No zone changes its offset and changes it back within a week.
struct WeekOffset {
  int64_t week;
  int32_t seconds;
  bool isValid;
  bool isSteady;
};
std::array<WeekOffset, 1024> weekOffsets;

/// The fields as integers, for printing.
struct Civil {
  explicit Civil(double time) {
    DateFields fields = splitTime(time);
    std::ranges::transform(fields, values.begin(),
                           [](double field) { return static_cast<int>(field); });
  }
  int operator[](DateField field) const { return values[field]; }
  const char *weekday() const { return kWeekdayNames[values[kWeekday]]; }
  const char *month() const { return kMonthNames[values[kMonth]].data(); }
  int yearWidth() const { return values[kYear] < 0 ? 5 : 4; }

  std::array<int, kWeekday + 1> values;
};

template <typename... Parts> std::string print(const char *format, Parts... parts) {
  char text[64];
  return std::string(text, std::snprintf(text, sizeof text, format, parts...));
}

std::string formatOffset(double offset, const char *separator) {
  int minutes = static_cast<int>(std::abs(offset) / kMsPerMinute);
  return print("GMT%c%02d%s%02d", offset < 0 ? '-' : '+', minutes / 60, separator, minutes % 60);
}

} // namespace

DateFields splitTime(double time) {
  constexpr auto kDayLength = static_cast<int64_t>(kMsPerDay);
  // Counting from before the earliest time keeps all positive, which makes dividing cheap.
  constexpr int64_t kErasBack = 700;
  auto elapsed =
      static_cast<uint64_t>(static_cast<int64_t>(time) +
                            (kErasBack * kDaysPerEra + kDaysFromYear0MarchTo1970) * kDayLength);
  auto days = static_cast<uint32_t>(elapsed / kDayLength);
  auto inDay = static_cast<uint32_t>(elapsed % kDayLength);
  // In quarters of a day, centuries and years each have one length.
  uint32_t century = (4 * days + 3) / uint32_t{kDaysPerEra};
  uint32_t inCentury = (4 * days + 3) % uint32_t{kDaysPerEra} | 3;
  uint32_t inYear = inCentury % 1461 / 4;
  uint32_t month = (5 * inYear + 2) / 153;
  int64_t integers[] = {100 * century + inCentury / 1461 + (month >= 10) - 400 * kErasBack,
                        month >= 10 ? month - 10 : month + 2,
                        inYear - (153 * month + 2) / 5 + 1,
                        inDay / 3'600'000,
                        inDay / 60'000 % 60,
                        inDay / 1000 % 60,
                        inDay % 1000,
                        (days + 3) % 7};
  DateFields fields;
  std::ranges::copy(integers, fields.begin());
  return fields;
}

double joinTime(const DateFields &given) {
  constexpr double kMaxYear = 1e6;
  DateFields fields;
  std::ranges::transform(given, fields.begin(), [](double field) { return std::trunc(field); });
  if (!(std::abs(fields[kYear]) <= kMaxYear && std::abs(fields[kMonth]) <= 12 * kMaxYear))
    return NAN;
  double day = firstDayOf(fields[kYear], fields[kMonth]) + fields[kDay] - 1;
  double time = fields[kHour] * 3'600'000 + fields[kMinute] * kMsPerMinute +
                fields[kSecond] * 1000 + fields[kMillisecond];
  return day * kMsPerDay + time;
}

double clipTime(double time) { return std::abs(time) <= kMaxTime ? std::trunc(time) + 0.0 : NAN; }

double currentTime() {
  timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  int64_t milliseconds = now.tv_sec * 1000 + now.tv_nsec / 1'000'000;
  return milliseconds;
}

double localOffsetAt(double time) {
  constexpr auto kWeekLength = static_cast<int64_t>(7 * kMsPerDay);
  int64_t week = floorDivide(static_cast<int64_t>(time), kWeekLength);
  WeekOffset &known = weekOffsets[static_cast<uint64_t>(week) % weekOffsets.size()];
  if (!known.isValid || known.week != week) {
    int32_t seconds = localFieldsAt(week * kWeekLength).tm_gmtoff;
    known = {week, seconds, true, localFieldsAt((week + 1) * kWeekLength).tm_gmtoff == seconds};
  }
  return (known.isSteady ? known.seconds : localFieldsAt(time).tm_gmtoff) * 1000.0;
}

void reloadTimeZone() {
  tzset();
  weekOffsets = {};
}

double localToUtc(double local) {
  if (!(std::abs(local) <= kMaxTime + kMsPerDay))
    return NAN;
  double before = localOffsetAt(local - kMsPerDay);
  double after = localOffsetAt(local + kMsPerDay);
  bool isAfterChange = before != after && localOffsetAt(local - before) != before &&
                       localOffsetAt(local - after) == after;
  return local - (isAfterChange ? after : before);
}

std::string localZoneNameAt(double time) {
  struct Zone {
    std::string_view abbreviation;
    int minutesAhead;
    const char *name;
  };
  static constexpr Zone kZones[] = {{"UTC", 0, "Coordinated Universal Time"},
                                    {"GMT", 0, "Greenwich Mean Time"},
                                    {"BST", 60, "British Summer Time"},
                                    {"CET", 60, "Central European Standard Time"},
                                    {"CEST", 120, "Central European Summer Time"},
                                    {"EET", 120, "Eastern European Standard Time"},
                                    {"EEST", 180, "Eastern European Summer Time"},
                                    {"MSK", 180, "Moscow Standard Time"},
                                    {"IST", 330, "India Standard Time"},
                                    {"CST", 480, "China Standard Time"},
                                    {"JST", 540, "Japan Standard Time"},
                                    {"KST", 540, "Korean Standard Time"},
                                    {"AEST", 600, "Australian Eastern Standard Time"},
                                    {"AEDT", 660, "Australian Eastern Daylight Time"},
                                    {"EST", -300, "Eastern Standard Time"},
                                    {"EDT", -240, "Eastern Daylight Time"},
                                    {"CST", -360, "Central Standard Time"},
                                    {"CDT", -300, "Central Daylight Time"},
                                    {"MST", -420, "Mountain Standard Time"},
                                    {"MDT", -360, "Mountain Daylight Time"},
                                    {"PST", -480, "Pacific Standard Time"},
                                    {"PDT", -420, "Pacific Daylight Time"}};
  tm fields = localFieldsAt(time);
  for (const Zone &zone : kZones)
    if (fields.tm_zone && zone.abbreviation == fields.tm_zone &&
        zone.minutesAhead * 60 == fields.tm_gmtoff)
      return zone.name;
  return formatOffset(fields.tm_gmtoff * 1000.0, ":");
}

std::string formatIsoTime(double time) {
  Civil at(time);
  std::string text = "0000-00-00T00:00:00.000Z";
  constexpr int kFieldEnds[] = {4, 7, 10, 13, 16, 19, 23};
  bool isExtended = at[kYear] < 0 || at[kYear] > 9999;
  ++at.values[kMonth];
  for (int field = isExtended ? kMonth : kYear; field <= kMillisecond; ++field)
    for (int value = at.values[field], end = kFieldEnds[field]; value != 0; value /= 10)
      text[--end] += value % 10;
  return isExtended ? print("%+07d", at[kYear]) + text.substr(kFieldEnds[kYear]) : text;
}

std::string formatUtcTime(double time) {
  Civil at(time);
  return print("%s, %02d %s %0*d %02d:%02d:%02d GMT", at.weekday(), at[kDay], at.month(),
               at.yearWidth(), at[kYear], at[kHour], at[kMinute], at[kSecond]);
}

std::string formatDatePart(double time) {
  Civil at(time + localOffsetAt(time));
  return print("%s %s %02d %0*d", at.weekday(), at.month(), at[kDay], at.yearWidth(), at[kYear]);
}

std::string formatTimePart(double time) {
  double offset = localOffsetAt(time);
  Civil at(time + offset);
  return print("%02d:%02d:%02d ", at[kHour], at[kMinute], at[kSecond]) + formatOffset(offset, "") +
         " (" + localZoneNameAt(time) + ")";
}

} // namespace kiln
