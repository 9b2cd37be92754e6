//===- CaseMapping.cpp - Unicode's full upper and lower case --------------===//
//
// ICU's own string functions take a locale, and so would link its data file. These
// use only properties whose tables are compiled into the library.
//
//===----------------------------------------------------------------------===//

#include "runtime/builtins/text/CaseMapping.h"

#include <unicode/uchar.h>
#include <unicode/ustring.h>
#include <unicode/utf16.h>

namespace kiln {
namespace {

constexpr UChar32 kCapitalSigma = 0x3A3;
constexpr UChar32 kFinalSigma = 0x3C2;
constexpr UChar32 kCapitalDottedI = 0x130;

void append(std::u16string &out, UChar32 c) {
  if (U_IS_BMP(c))
    out += static_cast<char16_t>(c);
  else
    out += {U16_LEAD(c), U16_TRAIL(c)};
}

bool isCased(UChar32 c) { return u_isULowercase(c) || u_isUUppercase(c) || u_istitle(c); }

bool isCaseIgnorable(UChar32 c) {
  constexpr std::u32string_view kInsideWords =
      U"'.:\u00B7\u0387\u055F\u05F4\u2018\u2019\u2024\u2027\uFE13\uFE52\uFE55\uFF07\uFF0E\uFF1A";
  constexpr uint32_t kCategories =
      U_GC_MN_MASK | U_GC_ME_MASK | U_GC_CF_MASK | U_GC_LM_MASK | U_GC_SK_MASK;
  return (U_GET_GC_MASK(c) & kCategories) || kInsideWords.find(c) != std::u32string_view::npos;
}

bool startsWithCased(std::u16string_view text) {
  for (size_t i = 0; i < text.size();) {
    UChar32 c;
    U16_NEXT(text, i, text.size(), c);
    if (!isCaseIgnorable(c))
      return isCased(c);
  }
  return false;
}

bool endsWithCased(std::u16string_view text) {
  for (size_t i = text.size(); i > 0;) {
    UChar32 c;
    U16_PREV(text, 0, i, c);
    if (!isCaseIgnorable(c))
      return isCased(c);
  }
  return false;
}

} // namespace

std::u16string toUpperCase(std::u16string_view text) {
  std::u16string out;
  out.reserve(text.size());
  for (size_t i = 0; i < text.size();) {
    UChar32 c;
    U16_NEXT(text, i, text.size(), c);
    if (c < 0x80) {
      out += static_cast<char16_t>(c >= 'a' && c <= 'z' ? c ^ 0x20 : c);
      continue;
    }
    // A letter whose upper case is several letters also folds to several, and they correspond.
    char16_t folded[4];
    int32_t foldedLength = 0;
    if (U_IS_BMP(c) && !u_isupper(c)) {
      UErrorCode status = U_ZERO_ERROR;
      foldedLength = u_strFoldCase(folded, std::size(folded), &text[i - 1], 1, 0, &status);
    }
    if (foldedLength <= 1)
      append(out, u_toupper(c));
    else
      for (char16_t part : std::u16string_view(folded, foldedLength))
        append(out, u_toupper(part));
  }
  return out;
}

std::u16string toLowerCase(std::u16string_view text) {
  std::u16string out;
  out.reserve(text.size());
  for (size_t i = 0; i < text.size();) {
    UChar32 c;
    U16_NEXT(text, i, text.size(), c);
    if (c < 0x80)
      out += static_cast<char16_t>(c >= 'A' && c <= 'Z' ? c ^ 0x20 : c);
    else if (c == kCapitalDottedI)
      out += u"i\u0307";
    else if (c == kCapitalSigma && endsWithCased(text.substr(0, i - 1)) &&
             !startsWithCased(text.substr(i)))
      append(out, kFinalSigma);
    else
      append(out, u_tolower(c));
  }
  return out;
}

} // namespace kiln
