//===- Calendar.h - Time values, their fields and the local time zone -----===//
//
// A time value is milliseconds since 1970 in UTC, or NaN.
//
//===----------------------------------------------------------------------===//
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace kiln {

inline constexpr double kMsPerMinute = 60'000;
inline constexpr double kMsPerDay = 86'400'000;

inline constexpr std::string_view kMonthNames[] = {"Jan", "Feb", "Mar", "Apr", "May", "Jun",
                                                   "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};

/// Months count from 0 and days from 1.
enum DateField : uint8_t { kYear, kMonth, kDay, kHour, kMinute, kSecond, kMillisecond, kWeekday };
using DateFields = std::array<double, kWeekday + 1>;

/// `time` is finite.
DateFields splitTime(double time);
/// MakeDate of MakeDay and MakeTime. Fields may overflow into the next; the weekday is ignored.
double joinTime(const DateFields &fields);
/// TimeClip.
double clipTime(double time);
double currentTime();

/// The milliseconds by which local time is ahead at the finite `time`.
double localOffsetAt(double time);
/// Call this after changing TZ.
void reloadTimeZone();
/// A skipped or repeated local time takes the offset from before the change.
double localToUtc(double local);
/// Such as "Pacific Standard Time".
std::string localZoneNameAt(double time);

// The forms of toISOString, toUTCString, toDateString and toTimeString, for a finite time.
std::string formatIsoTime(double time);
std::string formatUtcTime(double time);
std::string formatDatePart(double time);
std::string formatTimePart(double time);

/// Reads the standard's format, and the looser ones that Node does.
double parseTime(std::string_view text);

} // namespace kiln
