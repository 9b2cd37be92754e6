//===- Normalization.cpp - Unicode normal forms ---------------------------===//

#include "runtime/builtins/text/Text.h"
#include "runtime/core/string/Utf8.h"

#include <unicode/udata.h>
#include <unicode/unorm2.h>

namespace kiln {
namespace {

using NormalForm = const UNormalizer2 *(*)(UErrorCode *);

Result<String *> normalize(Runtime &rt, String *string, NormalForm form) {
  UErrorCode status = U_ZERO_ERROR;
  udata_setFileAccess(UDATA_NO_FILES, &status);
  const UNormalizer2 *normalizer = form(&status);
  std::u16string widened = string->isTwoByte() ? std::u16string() : toUtf16(string);
  std::u16string_view text = string->isTwoByte() ? string->utf16() : widened;
  if (unorm2_spanQuickCheckYes(normalizer, text.data(), text.size(), &status) == std::ssize(text))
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
  constexpr std::pair<std::string_view, NormalForm> kForms[] = {{"NFC", unorm2_getNFCInstance},
                                                                {"NFD", unorm2_getNFDInstance},
                                                                {"NFKC", unorm2_getNFKCInstance},
                                                                {"NFKD", unorm2_getNFKDInstance}};
  String *string = TRY(thisString(rt, self, "normalize"));
  std::string wanted = formValue.isUndefined() ? "NFC" : TRY(toString(rt, formValue))->toUtf8(rt);
  for (auto [name, form] : kForms) {
    if (name != wanted)
      continue;
    // Latin-1 has no combining marks.
    bool isNormal = name == "NFC" ? !string->isTwoByte() : isNarrowAscii(string);
    return isNormal ? string : normalize(rt, string, form);
  }
  return throwRangeError(rt, "The normalization form should be one of NFC, NFD, NFKC, NFKD.");
}

} // namespace kiln
