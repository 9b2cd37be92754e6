//===- Normalization.cpp - Unicode normal forms ---------------------------===//

#include "runtime/builtins/text/Text.h"
#include "runtime/core/string/Utf8.h"

#include <unicode/udata.h>
#include <unicode/unorm2.h>
#include <unicode/utf16.h>

namespace kiln {
namespace {

struct NormalForm {
  std::string_view name;
  const UNormalizer2 *(*open)(UErrorCode *);
};
constexpr NormalForm kForms[] = {{"NFC", unorm2_getNFCInstance},
                                 {"NFD", unorm2_getNFDInstance},
                                 {"NFKC", unorm2_getNFKCInstance},
                                 {"NFKD", unorm2_getNFKDInstance}};

/// Whether each unit is normal whatever comes before it. ICU is asked about each just once, since
/// its own scan branches on the class of every character.
bool hasOnlyStableUnits(std::u16string_view text, const UNormalizer2 *normalizer, uint8_t formBit) {
  static std::array<uint8_t, 0x10000> stableForms;
#pragma unroll 4
  for (const char16_t &unit : text) {
    if (stableForms[unit] & formBit) [[likely]]
      continue;
    UErrorCode status = U_ZERO_ERROR;
    if (U16_IS_SURROGATE(unit) || unorm2_getCombiningClass(normalizer, unit) != 0 ||
        unorm2_spanQuickCheckYes(normalizer, &unit, 1, &status) != 1)
      return false;
    stableForms[unit] |= formBit;
  }
  return true;
}

Result<String *> normalize(Runtime &rt, String *string, const NormalForm &form) {
  UErrorCode status = U_ZERO_ERROR;
  udata_setFileAccess(UDATA_NO_FILES, &status);
  const UNormalizer2 *normalizer = form.open(&status);
  std::u16string widened = string->isTwoByte() ? std::u16string() : toUtf16(string);
  std::u16string_view text = string->isTwoByte() ? string->utf16() : widened;
  if (hasOnlyStableUnits(text, normalizer, 1 << (&form - kForms)) ||
      unorm2_spanQuickCheckYes(normalizer, text.data(), text.size(), &status) == std::ssize(text))
    return string;
  std::u16string out(text.size() + text.size() / 4, 0);
  do {
    status = U_ZERO_ERROR;
    out.resize(
        unorm2_normalize(normalizer, text.data(), text.size(), out.data(), out.size(), &status));
  } while (status == U_BUFFER_OVERFLOW_ERROR);
  if (out.size() > String::kMaxLength)
    return throwInvalidStringLength(rt);
  return String::fromUtf16(rt, out);
}

} // namespace

KILN_METHOD("String.prototype", "normalize", 0, NoneOnPrimitives)
Result<String *> stringNormalize(Runtime &rt, This self, Value formValue) {
  String *string = TRY(thisString(rt, self, "normalize"));
  std::string wanted = formValue.isUndefined() ? "NFC" : TRY(toString(rt, formValue))->toUtf8(rt);
  for (const NormalForm &form : kForms) {
    if (form.name != wanted)
      continue;
    // Latin-1 has no combining marks.
    bool isNormal = form.name == "NFC" ? !string->isTwoByte() : isNarrowAscii(string);
    return isNormal ? string : normalize(rt, string, form);
  }
  return throwRangeError(rt, "The normalization form should be one of NFC, NFD, NFKC, NFKD.");
}

} // namespace kiln
