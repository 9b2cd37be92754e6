//===- DateParser.cpp - From text to a time value -------------------------===//

#include "runtime/builtins/date/Calendar.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

namespace kiln {
namespace {

bool isDigit(char c) { return c >= '0' && c <= '9'; }
char toLower(char c) { return c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c; }

class Scanner {
public:
  explicit Scanner(std::string_view text) : rest(text) {}

  bool atEnd() const { return rest.empty(); }
  char peek() const { return atEnd() ? 0 : toLower(rest[0]); }
  void skip() { rest.remove_prefix(1); }
  bool accept(char c) { return peek() == c && (skip(), true); }
  size_t digitCount() const { return std::ranges::find_if_not(rest, isDigit) - rest.begin(); }

  /// -1, 1, or 0 if there is no sign.
  int readSign() { return accept('+') ? 1 : accept('-') ? -1 : 0; }
  double readNumber() {
    double number = 0;
    for (; isDigit(peek()); skip())
      number = number * 10 + (peek() - '0');
    return number;
  }
  /// NaN unless there are exactly `count` digits.
  [[gnu::always_inline]] double readDigits(size_t count) {
    if (rest.size() < count || (rest.size() > count && isDigit(rest[count])))
      return NAN;
    int number = 0;
    for (char c : rest.substr(0, count)) {
      if (!isDigit(c))
        return NAN;
      number = number * 10 + (c - '0');
    }
    rest.remove_prefix(count);
    return number;
  }
  /// The digits after a decimal point. NaN if there are none.
  double readMilliseconds() {
    double milliseconds = isDigit(peek()) ? 0 : NAN;
    for (int scale = 100; isDigit(peek()); skip(), scale /= 10)
      milliseconds += scale * (peek() - '0');
    return milliseconds;
  }
  /// The minutes of "hh:mm", "hhmm" or, unless `isStrict`, "h" or "hh".
  double readOffset(bool isStrict) {
    size_t count = digitCount();
    double hours = readNumber();
    double minutes = 0;
    if (accept(':'))
      minutes = isStrict ? (count == 2 ? readDigits(2) : NAN) : readNumber();
    else if (count == 4 || (count == 3 && !isStrict))
      hours = (hours - (minutes = std::fmod(hours, 100))) / 100;
    else if (isStrict || count == 0 || count > 4)
      return NAN;
    return isStrict && (hours > 23 || minutes > 59) ? NAN : hours * 60 + minutes;
  }
  std::string readWord() {
    std::string word;
    for (; peek() >= 'a' && peek() <= 'z'; skip())
      word += peek();
    return word;
  }

private:
  std::string_view rest;
};

/// With no offset, which is in minutes, the fields are in local time.
double toTime(const DateFields &fields, std::optional<double> offset) {
  bool isEndOfDay =
      fields[kHour] == 24 && fields[kMinute] + fields[kSecond] + fields[kMillisecond] == 0;
  if (!(fields[kMonth] >= 0 && fields[kMonth] < 12 && fields[kDay] >= 1 && fields[kDay] <= 31 &&
        (fields[kHour] < 24 || isEndOfDay) && fields[kMinute] < 60 && fields[kSecond] < 60))
    return NAN;
  double time = joinTime(fields);
  return clipTime(offset ? time - *offset * kMsPerMinute : localToUtc(time));
}

/// Nothing if the text is in some other format.
std::optional<double> parseIso(Scanner in) {
  DateFields fields = {0, 0, 1};
  int sign = in.readSign();
  fields[kYear] = sign != 0 ? sign * in.readDigits(6) : in.readDigits(4);
  if (sign < 0 && fields[kYear] == 0)
    return NAN;
  if (in.accept('-')) {
    fields[kMonth] = in.readDigits(2) - 1;
    if (in.accept('-'))
      fields[kDay] = in.readDigits(2);
  }
  if (std::isnan(fields[kYear] + fields[kMonth] + fields[kDay]))
    return std::nullopt;
  if (in.atEnd())
    return toTime(fields, 0);
  if (!in.accept('t'))
    return std::nullopt;

  fields[kHour] = in.readDigits(2);
  fields[kMinute] = in.accept(':') ? in.readDigits(2) : NAN;
  if (in.accept(':')) {
    fields[kSecond] = in.readDigits(2);
    if (in.accept('.'))
      fields[kMillisecond] = in.readMilliseconds();
  }
  std::optional<double> offset;
  if (in.accept('z'))
    offset = 0;
  else if ((sign = in.readSign()) != 0)
    offset = sign * in.readOffset(/*isStrict=*/true);
  return in.atEnd() ? toTime(fields, offset) : NAN;
}

/// Picks a date, a time and a zone out of text such as "Tue, 5 March 2024 2:30 pm EST".
class LooseParser {
public:
  explicit LooseParser(std::string_view text) : in(text) {}

  double parse() {
    while (!in.atEnd())
      if (!readPart())
        return NAN;
    return assignDate() ? toTime(fields, offset) : NAN;
  }

private:
  bool readPart() {
    if (isDigit(in.peek())) {
      readNumberOrTime();
    } else if (std::string word = in.readWord(); !word.empty()) {
      return applyWord(word);
    } else if (in.peek() == '(') {
      skipComment();
    } else if (int sign = in.readSign(); sign == 0) {
      in.skip();
    } else if (hasTime || offset == 0) {
      offset = sign * in.readOffset(/*isStrict=*/false);
    } else if (sign < 0 && in.digitCount() >= 4 && month && numbers.size() == 1 && !followsDash) {
      numbers.push_back(-in.readNumber());
    }
    return true;
  }

  void readNumberOrTime() {
    double number = in.readNumber();
    if (hasTime || !in.accept(':')) {
      numbers.push_back(number);
      followsDash = in.accept('-');
      return;
    }
    hasTime = true;
    fields[kHour] = number;
    fields[kMinute] = in.readNumber();
    if (in.accept(':'))
      fields[kSecond] = in.readNumber();
    if (in.accept('.'))
      fields[kMillisecond] = in.readMilliseconds();
  }

  void skipComment() {
    for (int depth = 0; !in.atEnd();) {
      depth += (in.peek() == '(') - (in.peek() == ')');
      in.skip();
      if (depth == 0)
        break;
    }
  }

  /// Unknown words may only come before the first number.
  bool applyWord(std::string_view word) {
    constexpr std::pair<std::string_view, int> kZoneHours[] = {
        {"z", 0},    {"ut", 0},   {"utc", 0},  {"gmt", 0},  {"edt", -4}, {"est", -5},
        {"cdt", -5}, {"cst", -6}, {"mdt", -6}, {"mst", -7}, {"pdt", -7}, {"pst", -8}};
    bool hasNumber = hasTime || !numbers.empty();
    if (hasTime && (word == "am" || word == "pm")) {
      bool isOnClock = fields[kHour] <= 12;
      fields[kHour] = std::fmod(fields[kHour], 12) + (word == "pm" ? 12 : 0);
      return isOnClock;
    }
    for (int i = 0; i < 12; ++i) {
      if (std::ranges::equal(word.substr(0, 3), kMonthNames[i], {}, {}, toLower)) {
        month = i;
        in.accept('-');
        return true;
      }
    }
    for (auto [name, hours] : kZoneHours) {
      if (word == name && hasNumber) {
        offset = hours * 60;
        return true;
      }
    }
    return !hasNumber;
  }

  /// The year comes first if it cannot be a day, and otherwise last.
  bool assignDate() {
    if (numbers.empty() || numbers.size() > 3)
      return false;
    bool isYearFirst = numbers[0] < 1 || numbers[0] > 31;
    numbers.resize(3, 1);
    auto next = numbers.begin() + isYearFirst;
    fields[kMonth] = month ? *month : *next++ - 1;
    fields[kDay] = *next++;
    double year = isYearFirst ? numbers[0] : *next;
    fields[kYear] = year < 0 || year > 99 ? year : year + (year < 50 ? 2000 : 1900);
    return true;
  }

  Scanner in;
  DateFields fields = {};
  /// Those of the date.
  std::vector<double> numbers;
  std::optional<int> month;
  std::optional<double> offset;
  bool hasTime = false;
  bool followsDash = false;
};

} // namespace

double parseTime(std::string_view text) {
  std::optional<double> time = parseIso(Scanner(text));
  return time ? *time : LooseParser(text).parse();
}

} // namespace kiln
