//===- CharacterSets.cpp - The characters that a class stands for ---------===//

#include "runtime/regexp/CharacterSets.h"

#include "frontend/source/Unicode.h"
#include "runtime/regexp/Canonicalize.h"

#include <unicode/uchar.h>
#include <unicode/ustring.h>
#include <utility>

namespace kiln::regexp {
namespace {

using icu::UnicodeSet;
using Kind = Term::Kind;

constexpr UChar32 kLongS = 0x17F;
constexpr UChar32 kKelvinSign = 0x212A;
constexpr UChar32 kCaseBit = 0x20;

struct CasePair {
  UChar32 variant;
  UChar32 canonical;
};

/// Every character that is not its own canonical form.
const std::vector<CasePair> &casePairs(bool isUnicode) {
  constexpr UChar32 kEndOfCasedPlanes = 0x20000;
  static std::vector<CasePair> *tables[2];
  std::vector<CasePair> *&table = tables[isUnicode];
  if (table)
    return *table;
  table = new std::vector<CasePair>;
  for (UChar32 c = 0; c < (isUnicode ? kEndOfCasedPlanes : 0x10000); ++c)
    if (auto canonical = static_cast<UChar32>(canonicalize(c, isUnicode)); canonical != c)
      table->push_back({c, canonical});
  return *table;
}

UnicodeSet propertySet(UnicodeProperty property) {
  if (property.property == UnicodeProperty::kAny)
    return {0, unicode::kMaxCodePoint};
  if (property.property == UnicodeProperty::kAscii)
    return {0, 0x7F};
  if (property.property == UnicodeProperty::kAssigned)
    property = {UCHAR_GENERAL_CATEGORY_MASK, static_cast<int32_t>(~U_GC_CN_MASK)};
  UnicodeSet set;
  UErrorCode status = U_ZERO_ERROR;
  set.applyIntPropertyValue(static_cast<UProperty>(property.property), property.value, status);
  return set;
}

UnicodeSet rangeSet(std::initializer_list<std::pair<UChar32, UChar32>> ranges) {
  UnicodeSet set;
  for (auto [first, last] : ranges)
    set.add(first, last);
  return set;
}

UnicodeSet lineTerminators() { return rangeSet({{'\n', '\n'}, {'\r', '\r'}, {0x2028, 0x2029}}); }

UnicodeSet spaces() {
  return rangeSet({{'\t', '\r'},
                   {' ', ' '},
                   {0xA0, 0xA0},
                   {0x1680, 0x1680},
                   {0x2000, 0x200A},
                   {0x2028, 0x2029},
                   {0x202F, 0x202F},
                   {0x205F, 0x205F},
                   {0x3000, 0x3000},
                   {0xFEFF, 0xFEFF}});
}

UnicodeSet stringSet(const Pattern &pattern, const Term &term) {
  icu::UnicodeString text;
  for (uint32_t child : term.children) {
    char32_t c = pattern.terms[child].low;
    text.append(static_cast<UChar32>((term.flags & kIgnoreCase) != 0 ? canonicalize(c, true) : c));
  }
  return UnicodeSet().add(text);
}

/// Classes nest only as deeply as the parser, whose frames are larger, could go.
void combineChildren(const Pattern &pattern, const Term &term, UnicodeSet &set) {
  for (bool isFirst = true; uint32_t index : term.children) {
    UnicodeSet child = evaluateSet(pattern, pattern.terms[index]);
    if (term.kind == Kind::Union || isFirst)
      set.addAll(child);
    else if (term.kind == Kind::Intersection)
      set.retainAll(child);
    else
      set.removeAll(child);
    isFirst = false;
  }
}

} // namespace

char32_t canonicalize(char32_t c, bool isUnicode) {
  if (isUnicode)
    return u_foldCase(static_cast<UChar32>(c), U_FOLD_CASE_DEFAULT);
  auto upper = static_cast<char32_t>(u_toupper(static_cast<UChar32>(c)));
  if (c < 0x80 || upper == c)
    return upper;
  // A character whose full upper case is several characters, or is ASCII, stays as it is.
  auto unit = static_cast<char16_t>(c);
  UErrorCode status = U_ZERO_ERROR;
  return upper >= 0x80 && u_strToUpper(nullptr, 0, &unit, 1, "", &status) == 1 ? upper : c;
}

void addOtherCases(UnicodeSet &set, Flags flags) {
  bool isUnicode = (flags & kAnyUnicode) != 0;
  if ((flags & kIgnoreCase) == 0 || set.getRangeCount() == 0)
    return;
  // Most sets are ASCII, and need no table.
  if (set.getRangeEnd(set.getRangeCount() - 1) < 0x80) {
    UnicodeSet original = set;
    for (int32_t i = 0; i < original.getRangeCount(); ++i)
      for (UChar32 a : {UChar32{'A'}, UChar32{'a'}}) {
        UChar32 first = std::max(original.getRangeStart(i), a);
        UChar32 last = std::min(original.getRangeEnd(i), a + ('z' - 'a'));
        if (first <= last)
          set.add(first ^ kCaseBit, last ^ kCaseBit);
      }
    if (isUnicode && set.contains('s'))
      set.add(kLongS);
    if (isUnicode && set.contains('k'))
      set.add(kKelvinSign);
    return;
  }
  for (auto [variant, canonical] : casePairs(isUnicode))
    if (set.contains(variant))
      set.add(canonical);
  for (auto [variant, canonical] : casePairs(isUnicode))
    if (set.contains(canonical))
      set.add(variant);
}

UnicodeSet evaluateSet(const Pattern &pattern, const Term &term) {
  UnicodeSet set;
  bool isNegated = term.isNegated;
  switch (term.kind) {
  case Kind::Range:
    addOtherCases(set.add(static_cast<UChar32>(term.low), static_cast<UChar32>(term.high)),
                  term.flags);
    break;
  case Kind::Dot:
    isNegated = true;
    if ((term.flags & kDotAll) == 0)
      set = lineTerminators();
    break;
  case Kind::Digit:
    set.add('0', '9');
    break;
  case Kind::Space:
    set = spaces();
    break;
  case Kind::Word:
    set = rangeSet({{'0', '9'}, {'A', 'Z'}, {'_', '_'}, {'a', 'z'}});
    addOtherCases(set, term.flags);
    break;
  case Kind::Property:
    set = propertySet(term.property);
    // With `u`, a negated property takes in other cases after the complement; with `v`, before.
    if ((term.flags & kUnicode) != 0 && std::exchange(isNegated, false))
      set.complement();
    addOtherCases(set, term.flags);
    break;
  case Kind::String:
    set = stringSet(pattern, term);
    addOtherCases(set, term.flags);
    break;
  default:
    combineChildren(pattern, term, set);
    break;
  }
  if (isNegated)
    set.complement();
  return set;
}

} // namespace kiln::regexp
