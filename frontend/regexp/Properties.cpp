//===- Properties.cpp - The names that \p accepts -------------------------===//
//
// ICU matches names loosely and knows more properties than ECMAScript does, so what
// it finds is checked against the exact spellings and against a list.
//
//===----------------------------------------------------------------------===//

#include "frontend/regexp/Pattern.h"

#include <algorithm>
#include <unicode/uchar.h>
#include <unicode/uscript.h>

namespace kiln::regexp {
namespace {

// clang-format off
constexpr UProperty kBinaryProperties[] = {
    UCHAR_ALPHABETIC, UCHAR_ASCII_HEX_DIGIT, UCHAR_BIDI_CONTROL, UCHAR_BIDI_MIRRORED,
    UCHAR_CASE_IGNORABLE, UCHAR_CASED, UCHAR_CHANGES_WHEN_CASEFOLDED,
    UCHAR_CHANGES_WHEN_CASEMAPPED, UCHAR_CHANGES_WHEN_LOWERCASED,
    UCHAR_CHANGES_WHEN_NFKC_CASEFOLDED, UCHAR_CHANGES_WHEN_TITLECASED,
    UCHAR_CHANGES_WHEN_UPPERCASED, UCHAR_DASH, UCHAR_DEFAULT_IGNORABLE_CODE_POINT,
    UCHAR_DEPRECATED, UCHAR_DIACRITIC, UCHAR_EMOJI, UCHAR_EMOJI_COMPONENT, UCHAR_EMOJI_MODIFIER,
    UCHAR_EMOJI_MODIFIER_BASE, UCHAR_EMOJI_PRESENTATION, UCHAR_EXTENDED_PICTOGRAPHIC,
    UCHAR_EXTENDER, UCHAR_GRAPHEME_BASE, UCHAR_GRAPHEME_EXTEND, UCHAR_HEX_DIGIT,
    UCHAR_IDS_BINARY_OPERATOR, UCHAR_IDS_TRINARY_OPERATOR, UCHAR_ID_CONTINUE, UCHAR_ID_START,
    UCHAR_IDEOGRAPHIC, UCHAR_JOIN_CONTROL, UCHAR_LOGICAL_ORDER_EXCEPTION, UCHAR_LOWERCASE,
    UCHAR_MATH, UCHAR_NONCHARACTER_CODE_POINT, UCHAR_PATTERN_SYNTAX, UCHAR_PATTERN_WHITE_SPACE,
    UCHAR_QUOTATION_MARK, UCHAR_RADICAL, UCHAR_REGIONAL_INDICATOR, UCHAR_S_TERM,
    UCHAR_SOFT_DOTTED, UCHAR_TERMINAL_PUNCTUATION, UCHAR_UNIFIED_IDEOGRAPH, UCHAR_UPPERCASE,
    UCHAR_VARIATION_SELECTOR, UCHAR_WHITE_SPACE, UCHAR_XID_CONTINUE, UCHAR_XID_START};
// clang-format on

/// `aliasAt` gives a name for each choice, or null. A short name may be missing.
template <typename AliasAt> bool isExactAlias(const std::string &name, AliasAt aliasAt) {
  for (int choice = 0;; ++choice) {
    const char *alias = aliasAt(static_cast<UPropertyNameChoice>(choice));
    if (alias ? name == alias : choice > 0)
      return alias != nullptr;
  }
}

UProperty findExactProperty(const std::string &name) {
  UProperty property = u_getPropertyEnum(name.c_str());
  auto aliasAt = [&](UPropertyNameChoice choice) { return u_getPropertyName(property, choice); };
  return isExactAlias(name, aliasAt) ? property : UCHAR_INVALID_CODE;
}

std::optional<UnicodeProperty> findValue(UProperty property, const std::string &name) {
  UProperty naming = property == UCHAR_SCRIPT_EXTENSIONS ? UCHAR_SCRIPT : property;
  int32_t value = u_getPropertyValueEnum(naming, name.c_str());
  auto aliasAt = [&](UPropertyNameChoice choice) {
    return u_getPropertyValueName(naming, value, choice);
  };
  if (value == UCHAR_INVALID_CODE || !isExactAlias(name, aliasAt))
    return std::nullopt;
  return UnicodeProperty{property, value};
}

} // namespace

bool UnicodeProperty::holdsStrings() const {
  return property >= UCHAR_BASIC_EMOJI && property <= UCHAR_RGI_EMOJI;
}

std::optional<UnicodeProperty> findProperty(const std::string &name, const std::string *value) {
  UProperty property = findExactProperty(name);
  if (value) {
    if (property == UCHAR_GENERAL_CATEGORY)
      return findValue(UCHAR_GENERAL_CATEGORY_MASK, *value);
    if (property == UCHAR_SCRIPT || property == UCHAR_SCRIPT_EXTENSIONS)
      return findValue(property, *value);
    return std::nullopt;
  }
  if (name == "Any")
    return UnicodeProperty{UnicodeProperty::kAny};
  if (name == "ASCII")
    return UnicodeProperty{UnicodeProperty::kAscii};
  if (name == "Assigned")
    return UnicodeProperty{UnicodeProperty::kAssigned};
  if (UnicodeProperty binary{property, 1};
      binary.holdsStrings() || std::ranges::count(kBinaryProperties, property) != 0)
    return binary;
  return findValue(UCHAR_GENERAL_CATEGORY_MASK, name);
}

} // namespace kiln::regexp
