//===- Locales.cpp - ICU's data, and the locales that it has --------------===//

#include "runtime/node/EmbeddedFiles.h"
#include "runtime/node/intl/Icu.h"
#include "runtime/node/intl/LocaleData.h"

#include <unicode/udata.h>
#include <unicode/uloc.h>
#include <unicode/ures.h>

namespace kiln {
namespace {

std::function<std::string()> *packLocaleDataOnDemand;

/// Empty if ICU cannot express it.
std::string tagOfLocale(const char *id) {
  char tag[ULOC_FULLNAME_CAPACITY];
  UErrorCode status = U_ZERO_ERROR;
  int32_t length = uloc_toLanguageTag(id, tag, sizeof tag, /*strict=*/true, &status);
  return U_FAILURE(status) ? "" : std::string(tag, length);
}

bool hasLocale(Runtime &, const std::string &tag) {
  UErrorCode status = U_ZERO_ERROR;
  ures_close(ures_openDirect(nullptr, localeIdOf(tag).c_str(), &status));
  return U_SUCCESS(status);
}

} // namespace

void provideLocaleData(std::function<std::string()> pack) {
  packLocaleDataOnDemand = new std::function(std::move(pack));
}

std::string localeIdOf(const std::string &tag) {
  char id[ULOC_FULLNAME_CAPACITY];
  UErrorCode status = U_ZERO_ERROR;
  int32_t parsed = 0;
  int32_t length = uloc_forLanguageTag(tag.c_str(), id, sizeof id, &parsed, &status);
  return U_FAILURE(status) || static_cast<size_t>(parsed) != tag.size() ? "!"
                                                                        : std::string(id, length);
}

Result<void> checkIcu(Runtime &rt, UErrorCode status) {
  if (U_FAILURE(status))
    return throwRangeError(rt, "Internal error. Icu error: {}", u_errorName(status));
  return {};
}

void defineLocaleBinding(Runtime &rt, Object *object) {
  std::string_view data =
      packLocaleDataOnDemand ? *new std::string((*packLocaleDataOnDemand)()) : embeddedLocaleData();
  UErrorCode status = U_ZERO_ERROR;
  udata_setFileAccess(UDATA_NO_FILES, &status);
  udata_setCommonData(data.data(), &status);

  Exports exports{rt, object};
  exports.function<hasLocale>("hasLocale");
  exports.function<[](Runtime &) { return tagOfLocale(uloc_getDefault()); }>("hostLocale");
  exports.function<[](Runtime &, const std::string &tag) {
    return tagOfLocale(localeIdOf(tag).c_str());
  }>("canonicalTag");
}

} // namespace kiln
