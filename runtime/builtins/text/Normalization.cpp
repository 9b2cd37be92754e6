//===- Normalization.cpp - Unicode normal forms, and alphabetical order ---===//
//
// localeCompare has no collation tables. It orders as the root locale does for Latin
// text: by letters, then accents, then case, with punctuation before digits.
//
//===----------------------------------------------------------------------===//

#include "runtime/builtins/text/Text.h"

#include <unicode/uchar.h>
#include <unicode/udata.h>
#include <unicode/unorm2.h>
#include <unicode/utf16.h>

namespace kiln {
namespace {

using NormalForm = const UNormalizer2 *(*)(UErrorCode *);

std::u16string normalize(std::u16string_view text, NormalForm form) {
  UErrorCode status = U_ZERO_ERROR;
  udata_setFileAccess(UDATA_NO_FILES, &status);
  const UNormalizer2 *normalizer = form(&status);
  std::u16string out(text.size(), 0);
  do {
    status = U_ZERO_ERROR;
    out.resize(
        unorm2_normalize(normalizer, text.data(), text.size(), out.data(), out.size(), &status));
  } while (status == U_BUFFER_OVERFLOW_ERROR);
  return out;
}

bool isAscii(const String *string) {
  return string->withChars(
      [](auto chars) { return std::ranges::all_of(chars, [](auto c) { return c < 0x80; }); });
}

/// The three levels at which texts are compared, most important first.
struct SortKey {
  std::u32string letters;
  std::u32string accents;
  std::u32string cases;
};

constexpr char32_t kSymbolWeights = 0x100;
constexpr char32_t kDigitWeights = 0x200000;
constexpr char32_t kLetterWeights = 0x400000;

char32_t letterWeight(char32_t c) {
  constexpr std::u32string_view kPunctuation = U"\t\n\v\f\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$";
  if (u_isalpha(c))
    return kLetterWeights + u_tolower(c);
  if (u_isdigit(c))
    return kDigitWeights + u_charDigitValue(c);
  size_t rank = kPunctuation.find(c);
  return rank != std::u32string_view::npos ? rank + 1 : kSymbolWeights + c;
}

char32_t accentWeight(char32_t mark) {
  constexpr std::u32string_view kUsual =
      U"\u0301\u0300\u0306\u0302\u030C\u030A\u0308\u030B\u0303\u0307\u0338\u0327\u0328\u0304";
  size_t rank = kUsual.find(mark);
  return rank != std::u32string_view::npos ? rank + 1 : mark;
}

/// With `isNumeric`, a run of digits sorts by its length first.
SortKey sortKeyOf(const String *string, bool isNumeric) {
  std::u16string text = toUtf16(string);
  if (!isAscii(string))
    text = normalize(text, unorm2_getNFDInstance);
  SortKey key;
  for (size_t i = 0; i < text.size();) {
    if (isNumeric && digitValue(text[i]) < 10) {
      size_t end = std::min(text.find_first_not_of(u"0123456789", i), text.size());
      size_t first = std::min(text.find_first_not_of(u'0', i), end);
      key.letters += {kDigitWeights, static_cast<char32_t>(end - first)};
      key.letters.append(text.begin() + first, text.begin() + end);
      i = end;
      continue;
    }
    char32_t c;
    U16_NEXT(text, i, text.size(), c);
    if (U_GET_GC_MASK(c) & U_GC_MN_MASK) {
      key.accents += accentWeight(c);
    } else if (c >= ' ' || isWhitespace(text[i - 1])) {
      key.letters += letterWeight(c);
      key.accents += U'\0';
      key.cases += u_isupper(c);
    }
  }
  return key;
}

/// Most pairs differ first in an ASCII letter or digit, or in length. Gives nothing for the rest.
std::optional<int> compareAlphanumeric(const String *a, const String *b, bool isNumeric) {
  for (uint32_t i = 0; i < a->length || i < b->length; ++i) {
    int first = i < a->length ? digitValue(a->at(i)) : -1;
    int second = i < b->length ? digitValue(b->at(i)) : -1;
    if (isNumeric && std::min(first, second) < 10)
      break;
    if (std::max(first, second) == kNotADigit) {
      if (first != second || a->at(i) != b->at(i) || a->at(i) >= 0x80)
        break;
    } else if (first != second) {
      return first < second ? -1 : 1;
    }
  }
  return std::nullopt;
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
    if (isAscii(string))
      return string;
    std::u16string normal = normalize(toUtf16(string), form);
    if (normal.size() > String::kMaxLength)
      return throwInvalidStringLength(rt);
    return String::fromUtf16(rt, normal);
  }
  return throwRangeError(rt, "The normalization form should be one of NFC, NFD, NFKC, NFKD.");
}

KILN_METHOD("String.prototype", "localeCompare", 1, NoneOnPrimitives)
Result<int32_t> stringLocaleCompare(Runtime &rt, This self, Value that, Value locales,
                                    Value options) {
  String *string = TRY(thisString(rt, self, "localeCompare"));
  String *other = TRY(toFlatString(rt, that));
  bool isNumeric = false;
  std::string sensitivity = "variant";
  if (options.isObject()) {
    isNumeric = toBoolean(TRY(options.asObject()->get(rt, keyOf(rt, "numeric"))));
    if (Value given = TRY(options.asObject()->get(rt, keyOf(rt, "sensitivity")));
        !given.isUndefined())
      sensitivity = TRY(toString(rt, given))->toUtf8(rt);
  }

  if (std::optional<int> order = compareAlphanumeric(string, other, isNumeric))
    return *order;
  SortKey a = sortKeyOf(string, isNumeric);
  SortKey b = sortKeyOf(other, isNumeric);
  int order = a.letters.compare(b.letters);
  if (order == 0 && sensitivity != "base" && sensitivity != "case")
    order = a.accents.compare(b.accents);
  if (order == 0 && sensitivity != "base" && sensitivity != "accent")
    order = a.cases.compare(b.cases);
  return (order > 0) - (order < 0);
}

} // namespace kiln
