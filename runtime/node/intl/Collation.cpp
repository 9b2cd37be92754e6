//===- Collation.cpp - The part behind Intl.Collator and localeCompare ----===//

#include "runtime/node/Parts.h"
#include "runtime/node/intl/Icu.h"

#include <unicode/ucol.h>

namespace kiln {
namespace {

/// The tag says whether it is numeric, and which case comes first.
Result<int32_t> openCollator(Runtime &rt, const std::string &tag, const std::string &sensitivity,
                             bool ignoresPunctuation) {
  return openService(rt, [&](UErrorCode *status) {
    UCollator *collator = ucol_open(localeIdOf(tag).c_str(), status);
    auto set = [&](UColAttribute name, UColAttributeValue value) {
      ucol_setAttribute(collator, name, value, status);
    };
    set(UCOL_NORMALIZATION_MODE, UCOL_ON);
    set(UCOL_STRENGTH, sensitivity == "variant"  ? UCOL_TERTIARY
                       : sensitivity == "accent" ? UCOL_SECONDARY
                                                 : UCOL_PRIMARY);
    set(UCOL_CASE_LEVEL, sensitivity == "case" ? UCOL_ON : UCOL_OFF);
    if (ignoresPunctuation)
      set(UCOL_ALTERNATE_HANDLING, UCOL_SHIFTED);
    return collator;
  });
}

/// `storage` keeps its room from one comparison to the next.
std::u16string_view unitsOf(const String *string, std::u16string &storage) {
  if (string->isTwoByte())
    return string->utf16();
  storage.resize(std::max<size_t>(storage.size(), string->length));
  return {storage.data(), copyChars(storage.data(), string)};
}

int32_t collate(Runtime &, size_t collator, String *first, String *second) {
  static auto *storage = new std::u16string[2];
  std::u16string_view a = unitsOf(first, storage[0]);
  std::u16string_view b = unitsOf(second, storage[1]);
  return ucol_strcoll(serviceAt<UCollator>(collator), a.data(), a.size(), b.data(), b.size());
}

void defineCollationBinding(Runtime &rt, Object *object) {
  Exports exports{rt, object};
  exports.function<openCollator>("open");
  exports.function<collate>("compare");
}

constexpr Binding kCollationBindings[] = {{"locale", defineLocaleBinding},
                                          {"collation", defineCollationBinding}};

} // namespace

extern "C" constexpr Part kilnPart_collation = {kCollationBindings};

} // namespace kiln
