//===- PatternParser.h - Parses a regular expression ----------------------===//
//
// Without the `u` or `v` flag it follows the lenient grammar of Annex B. An error
// moves the position to the end, which ends every loop.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "frontend/regexp/Pattern.h"
#include "frontend/source/Hash.h"

#include <unordered_set>

namespace kiln::regexp {

class PatternParser {
public:
  PatternParser(std::u16string_view source, Flags flags, uintptr_t stackLimit);

  Pattern parse();

private:
  using Kind = Term::Kind;
  static constexpr char32_t kEnd = UINT32_MAX;

  // PatternParser.cpp
  char32_t peek(size_t ahead = 0) const {
    return position + ahead < source.size() ? char32_t{source[position + ahead]} : kEnd;
  }
  bool eat(char32_t c) { return peek() == c && (++position, true); }
  bool eat(std::u16string_view text) {
    return source.substr(position).starts_with(text) && (position += text.size(), true);
  }
  char32_t take(bool joinsSurrogates);
  Term fail(const char *message);
  bool hasStackRoom();
  Term make(Kind kind) const { return {kind, flags}; }
  Term makeCharacter(char32_t c) const;
  uint32_t add(Term term);
  void addChild(Term &parent, Term child) { parent.children.push_back(add(std::move(child))); }

  void countGroups();
  Term parseDisjunction();
  Term parseAlternative();
  Term parseTerm();
  std::optional<Term> parseQuantifier();
  bool parseBraces(Term &repeat);
  uint32_t parseDecimal();
  Term parseAtom();
  Term parseGroup();
  Term finishGroup(Term group);
  Term parseModifiedGroup();
  std::u16string parseGroupName();
  Term parseAtomEscape();

  // ClassParser.cpp
  std::optional<Term> parseSetEscape();
  Term parseProperty(bool isNegated);
  char32_t parseCharacterEscape(bool inClass);
  std::optional<char32_t> parseHex(size_t digitCount);
  std::optional<char32_t> parseUnicodeEscape(bool allowsCodePoints);
  Term parseClass();
  void parseClassRanges(Term &set);
  Term parseClassAtom();
  Term makeRange(const Term &first, const Term &last);
  void parseSetExpression(Term &set);
  Term parseSetOperand();
  Term parseSetCharacter();
  Term parseStrings();

  std::u16string_view source;
  size_t position = 0;
  Flags flags;
  const bool isUnicode;
  uintptr_t stackLimit;
  Pattern pattern;
  /// In the whole pattern, not counting the whole match.
  uint32_t totalGroupCount = 0;
  /// The named groups that could take part in a match together with what is being parsed.
  std::vector<uint32_t> visibleGroups;
  std::unordered_set<std::u16string, SeededHash> visibleNames;
};

} // namespace kiln::regexp
