//===- Formats.cpp - The part that writes numbers, dates and lists --------===//
//
// A `fields` argument is undefined, or an array that gets ICU's number, the start and the
// end of each field of the text.
//
//===----------------------------------------------------------------------===//

#include "runtime/node/Parts.h"
#include "runtime/node/intl/Icu.h"

#include <unicode/ucurr.h>
#include <unicode/udat.h>
#include <unicode/udatpg.h>
#include <unicode/ulistformatter.h>
#include <unicode/unumberformatter.h>
#include <unicode/upluralrules.h>
#include <unicode/ureldatefmt.h>

namespace kiln {
namespace {

/// `format` is as for textFromIcu, but takes an iterator to fill, or null, before the status.
template <typename Format>
Result<String *> formatWithFields(Runtime &rt, Value fields, Format format) {
  UErrorCode status = U_ZERO_ERROR;
  icu::LocalUFieldPositionIteratorPointer iterator(fields.is<Array>() ? ufieldpositer_open(&status)
                                                                      : nullptr);
  String *text = TRY(textFromIcu(rt, [&](char16_t *out, int32_t room, UErrorCode *outcome) {
    return format(out, room, iterator.getAlias(), outcome);
  }));
  int32_t start;
  int32_t end;
  for (int32_t field;
       iterator.isValid() && (field = ufieldpositer_next(iterator.getAlias(), &start, &end)) >= 0;)
    fields.as<Array>()->push(
        rt, createArrayOf(rt, {Value::int32(field), Value::int32(start), Value::int32(end)}));
  return text;
}

Result<int32_t> openNumberFormat(Runtime &rt, const std::string &tag, String *skeleton) {
  return openService(rt, [&](UErrorCode *status) {
    return unumf_openForSkeletonAndLocale(toUtf16(skeleton).c_str(), -1, localeIdOf(tag).c_str(),
                                          status);
  });
}

/// `number` is a number, or a string of decimal digits. The result lasts until the next call.
UFormattedNumber *runNumberFormat(Runtime &rt, size_t format, Value number, UErrorCode *status) {
  static UFormattedNumber *result = unumf_openResult(status);
  auto *formatter = serviceAt<UNumberFormatter>(format);
  if (number.isNumber())
    unumf_formatDouble(formatter, number.asNumber(), result, status);
  else
    unumf_formatDecimal(formatter, textOf(rt, number).c_str(), -1, result, status);
  return result;
}

Result<String *> formatNumber(Runtime &rt, size_t format, Value number, Value fields) {
  return formatWithFields(
      rt, fields,
      [&](char16_t *out, int32_t room, UFieldPositionIterator *iterator, UErrorCode *status) {
        UFormattedNumber *result = runNumberFormat(rt, format, number, status);
        if (iterator)
          unumf_resultGetAllFieldPositions(result, iterator, status);
        return unumf_resultToString(result, out, room, status);
      });
}

int32_t currencyDigits(Runtime &, String *currency) {
  UErrorCode status = U_ZERO_ERROR;
  return ucurr_getDefaultFractionDigits(toUtf16(currency).c_str(), &status);
}

Result<int32_t> openPluralRules(Runtime &rt, const std::string &tag, bool isOrdinal) {
  return openService(rt, [&](UErrorCode *status) {
    return uplrules_openForType(localeIdOf(tag).c_str(),
                                isOrdinal ? UPLURAL_TYPE_ORDINAL : UPLURAL_TYPE_CARDINAL, status);
  });
}

Result<String *> selectPlural(Runtime &rt, size_t rules, size_t format, Value number) {
  return textFromIcu(rt, [&](char16_t *out, int32_t room, UErrorCode *status) {
    return uplrules_selectFormatted(serviceAt<UPluralRules>(rules),
                                    runNumberFormat(rt, format, number, status), out, room, status);
  });
}

Result<String *> patternForSkeleton(Runtime &rt, const std::string &tag, String *skeleton) {
  UErrorCode opened = U_ZERO_ERROR;
  icu::LocalUDateTimePatternGeneratorPointer generator(
      udatpg_open(localeIdOf(tag).c_str(), &opened));
  TRY(checkIcu(rt, opened));
  return textFromIcu(rt, [&](char16_t *out, int32_t room, UErrorCode *status) {
    return udatpg_getBestPatternWithOptions(generator.getAlias(), toUtf16(skeleton).c_str(), -1,
                                            UDATPG_MATCH_HOUR_FIELD_LENGTH, out, room, status);
  });
}

Result<String *> patternForStyles(Runtime &rt, const std::string &tag, UDateFormatStyle date,
                                  UDateFormatStyle time) {
  UErrorCode opened = U_ZERO_ERROR;
  icu::LocalUDateFormatPointer format(
      udat_open(time, date, localeIdOf(tag).c_str(), u"UTC", -1, nullptr, 0, &opened));
  TRY(checkIcu(rt, opened));
  return textFromIcu(rt, [&](char16_t *out, int32_t room, UErrorCode *status) {
    return udat_toPattern(format.getAlias(), /*localized=*/false, out, room, status);
  });
}

Result<int32_t> openDateFormat(Runtime &rt, const std::string &tag, String *pattern, String *zone) {
  return openService(rt, [&](UErrorCode *status) {
    UDateFormat *format =
        udat_open(UDAT_PATTERN, UDAT_PATTERN, localeIdOf(tag).c_str(), toUtf16(zone).c_str(), -1,
                  toUtf16(pattern).c_str(), -1, status);
    if (format) {
      // JavaScript's calendar is Gregorian for all time. Other calendars refuse this.
      constexpr double kEarliestTime = -0x1p53;
      UErrorCode ignored = U_ZERO_ERROR;
      ucal_setGregorianChange(const_cast<UCalendar *>(udat_getCalendar(format)), kEarliestTime,
                              &ignored);
    }
    return format;
  });
}

Result<String *> formatTime(Runtime &rt, size_t format, double time, Value fields) {
  return formatWithFields(
      rt, fields,
      [&](char16_t *out, int32_t room, UFieldPositionIterator *iterator, UErrorCode *status) {
        return udat_formatForFields(serviceAt<UDateFormat>(format), time, out, room, iterator,
                                    status);
      });
}

/// Undefined if there is no such zone. Case does not matter.
Result<Value> canonicalZone(Runtime &rt, const std::string &name) {
  UErrorCode opened = U_ZERO_ERROR;
  icu::LocalUEnumerationPointer zones(ucal_openTimeZones(&opened));
  while (const char *zone = uenum_next(zones.getAlias(), nullptr, &opened))
    if (strcasecmp(zone, name.c_str()) == 0)
      return textFromIcu(rt, [&](char16_t *out, int32_t room, UErrorCode *status) {
        std::u16string wide(zone, zone + name.size());
        return ucal_getCanonicalTimeZoneID(wide.c_str(), -1, out, room, nullptr, status);
      });
  return Value::undefined();
}

Result<int32_t> openListFormat(Runtime &rt, const std::string &tag, UListFormatterType type,
                               UListFormatterWidth width) {
  return openService(rt, [&](UErrorCode *status) {
    return ulistfmt_openForType(localeIdOf(tag).c_str(), type, width, status);
  });
}

Result<String *> formatList(Runtime &rt, size_t format, Value list) {
  RootedVector<Value> values(rt);
  TRY(createListFromArrayLike(rt, list, values));
  std::vector<std::u16string> items(values.size());
  std::vector<const char16_t *> starts(values.size());
  for (size_t i = 0; i < values.size(); ++i) {
    items[i] = toUtf16(argumentAs<String *>(rt, values[i]));
    starts[i] = items[i].c_str();
  }
  return textFromIcu(rt, [&](char16_t *out, int32_t room, UErrorCode *status) {
    return ulistfmt_format(serviceAt<UListFormatter>(format), starts.data(), nullptr, starts.size(),
                           out, room, status);
  });
}

Result<int32_t> openRelativeFormat(Runtime &rt, const std::string &tag,
                                   UDateRelativeDateTimeFormatterStyle style) {
  return openService(rt, [&](UErrorCode *status) {
    return ureldatefmt_open(localeIdOf(tag).c_str(), nullptr, style, UDISPCTX_CAPITALIZATION_NONE,
                            status);
  });
}

Result<String *> formatRelative(Runtime &rt, size_t format, double offset,
                                URelativeDateTimeUnit unit, bool isNumeric) {
  return textFromIcu(rt, [&](char16_t *out, int32_t room, UErrorCode *status) {
    return (isNumeric ? ureldatefmt_formatNumeric : ureldatefmt_format)(
        serviceAt<URelativeDateTimeFormatter>(format), offset, unit, out, room, status);
  });
}

void defineFormatsBinding(Runtime &rt, Object *object) {
  Exports exports{rt, object};
  exports.function<openNumberFormat>("openNumberFormat");
  exports.function<formatNumber>("formatNumber");
  exports.function<currencyDigits>("currencyDigits");
  exports.function<openPluralRules>("openPluralRules");
  exports.function<selectPlural>("selectPlural");
  exports.function<patternForSkeleton>("patternForSkeleton");
  exports.function<patternForStyles>("patternForStyles");
  exports.function<openDateFormat>("openDateFormat");
  exports.function<formatTime>("formatTime");
  exports.function<canonicalZone>("canonicalZone");
  exports.function<[](Runtime &rt) { return textFromIcu(rt, ucal_getDefaultTimeZone); }>(
      "hostZone");
  exports.function<openListFormat>("openListFormat");
  exports.function<formatList>("formatList");
  exports.function<openRelativeFormat>("openRelativeFormat");
  exports.function<formatRelative>("formatRelative");
}

constexpr Binding kFormatsBindings[] = {{"locale", defineLocaleBinding},
                                        {"formats", defineFormatsBinding}};

} // namespace

extern "C" constexpr Part kilnPart_formats = {kFormatsBindings};

} // namespace kiln
