//===- ClassParser.cpp - Escapes and character classes --------------------===//

#include "frontend/regexp/PatternParser.h"
#include "frontend/source/Unicode.h"

#include <unicode/utf16.h>

namespace kiln::regexp {

static bool isOneOf(char32_t c, std::u32string_view characters) {
  return characters.find(c) != std::u32string_view::npos;
}

/// After a backslash: `\d` and its kin. Consumes nothing if it is another escape.
std::optional<Term> PatternParser::parseSetEscape() {
  char32_t letter = peek();
  if (!isOneOf(letter, isUnicode ? U"dDsSwWpP" : U"dDsSwW"))
    return std::nullopt;
  ++position;
  bool isNegated = letter < 'a';
  letter |= 0x20;
  if (letter == 'p')
    return parseProperty(isNegated);
  Term set = make(letter == 'd' ? Kind::Digit : letter == 's' ? Kind::Space : Kind::Word);
  set.isNegated = isNegated;
  return set;
}

Term PatternParser::parseProperty(bool isNegated) {
  auto parseWord = [&] {
    std::string word;
    while (unicode::isAsciiLetter(peek()) || unicode::isDigit(peek()) || peek() == '_')
      word += static_cast<char>(take(false));
    return word;
  };
  bool isBraced = eat('{');
  std::string name = parseWord();
  bool hasValue = eat('=');
  std::string value = parseWord();
  std::optional<UnicodeProperty> property = findProperty(name, hasValue ? &value : nullptr);
  if (!isBraced || !eat('}') || !property ||
      (property->holdsStrings() && (isNegated || (flags & kUnicodeSets) == 0)))
    return fail("Invalid property name");
  Term set = make(Kind::Property);
  set.property = *property;
  set.isNegated = isNegated;
  set.mayHoldStrings = property->holdsStrings();
  return set;
}

std::optional<char32_t> PatternParser::parseHex(size_t digitCount) {
  char32_t value = 0;
  for (size_t i = 0; i < digitCount; ++i) {
    if (unicode::digitValue(peek(i)) >= 16)
      return std::nullopt;
    value = value * 16 + unicode::digitValue(peek(i));
  }
  position += digitCount;
  return value;
}

/// What follows `\u`.
std::optional<char32_t> PatternParser::parseUnicodeEscape(bool allowsCodePoints) {
  if (allowsCodePoints && eat('{')) {
    char32_t value = 0;
    do {
      std::optional<char32_t> digit = parseHex(1);
      if (!digit || (value = value * 16 + *digit) > unicode::kMaxCodePoint)
        return std::nullopt;
    } while (!eat('}'));
    return value;
  }
  std::optional<char32_t> unit = parseHex(4);
  size_t afterFirst = position;
  if (allowsCodePoints && unit && U16_IS_LEAD(*unit) && eat(u"\\u"))
    if (std::optional<char32_t> trail = parseHex(4); trail && U16_IS_TRAIL(*trail))
      return U16_GET_SUPPLEMENTARY(*unit, *trail);
  position = afterFirst;
  return unit;
}

/// After a backslash.
char32_t PatternParser::parseCharacterEscape(bool inClass) {
  constexpr std::u32string_view kLetters = U"bfnrtv";
  constexpr std::u32string_view kControls = U"\b\f\n\r\t\v";
  // Annex B gives each of these a meaning.
  auto leniently = [&](char32_t meaning, const char *error) {
    return isUnicode ? fail(error).low : meaning;
  };
  char32_t c = take(isUnicode);
  if (c == kEnd)
    return fail("\\ at end of pattern").low;
  if (isOneOf(c, kLetters))
    return kControls[kLetters.find(c)];
  if (c == 'c') {
    if (unicode::isAsciiLetter(peek()) ||
        (inClass && !isUnicode && (unicode::isDigit(peek()) || peek() == '_')))
      return take(false) % 32;
    --position;
    return leniently('\\', "Invalid Unicode escape");
  }
  if (c == 'x' || c == 'u') {
    std::optional<char32_t> value = c == 'x' ? parseHex(2) : parseUnicodeEscape(isUnicode);
    return value ? *value : leniently(c, c == 'x' ? "Invalid escape" : "Invalid Unicode escape");
  }
  if (c == '0' && !unicode::isDigit(peek()))
    return 0;
  if (unicode::digitValue(c) < 8) {
    c -= '0';
    for (int i = 0; i < 2 && c < 32 && unicode::digitValue(peek()) < 8; ++i)
      c = c * 8 + (take(false) - '0');
    return leniently(c, inClass ? "Invalid class escape" : "Invalid decimal escape");
  }
  if (c == 'k' && pattern.hasNamedGroups)
    return fail("Invalid escape").low;
  if (isOneOf(c, U"^$\\.*+?()[]{}|/") || (inClass && c == '-') ||
      (inClass && (flags & kUnicodeSets) != 0 && isOneOf(c, U"&!#%,:;<=>@`~")))
    return c;
  return leniently(c, "Invalid escape");
}

/// After the `[`.
Term PatternParser::parseClass() {
  Term set = make(Kind::Union);
  set.isNegated = eat('^');
  if ((flags & kUnicodeSets) == 0)
    parseClassRanges(set);
  else if (peek() != ']' && hasStackRoom())
    parseSetExpression(set);
  if (!eat(']'))
    return fail("Unterminated character class");
  if (set.isNegated && set.mayHoldStrings)
    return fail("Negated character class may contain strings");
  set.mayMatchEmpty = set.mayHoldStrings;
  return set;
}

Term PatternParser::makeRange(const Term &first, const Term &last) {
  if (!first.isCharacter() || !last.isCharacter())
    return fail("Invalid character class");
  if (first.low > last.low)
    return fail("Range out of order in character class");
  Term range = makeCharacter(first.low);
  range.high = last.low;
  return range;
}

void PatternParser::parseClassRanges(Term &set) {
  while (peek() != ']' && peek() != kEnd) {
    Term first = parseClassAtom();
    if (peek(1) == ']' || peek(1) == kEnd || !eat('-')) {
      addChild(set, std::move(first));
      continue;
    }
    Term last = parseClassAtom();
    if (isUnicode || (first.isCharacter() && last.isCharacter())) {
      addChild(set, makeRange(first, last));
    } else {
      addChild(set, std::move(first));
      addChild(set, makeCharacter('-'));
      addChild(set, std::move(last));
    }
  }
}

Term PatternParser::parseClassAtom() {
  if (!eat('\\'))
    return makeCharacter(take(isUnicode));
  if (std::optional<Term> set = parseSetEscape())
    return *std::move(set);
  return makeCharacter(parseCharacterEscape(/*inClass=*/true));
}

/// The contents of a class with the `v` flag: a union, an intersection or a subtraction.
void PatternParser::parseSetExpression(Term &set) {
  auto atOperator = [&] { return (peek() == '&' || peek() == '-') && peek(1) == peek(); };
  Term operand = parseSetOperand();
  if (atOperator()) {
    std::u16string_view sign = peek() == '&' ? u"&&" : u"--";
    set.kind = peek() == '&' ? Kind::Intersection : Kind::Subtraction;
    set.mayHoldStrings = operand.mayHoldStrings;
    addChild(set, std::move(operand));
    while (peek() != ']' && peek() != kEnd) {
      if (!eat(sign) || (set.kind == Kind::Intersection && peek() == '&'))
        fail("Invalid set operation in character class");
      operand = parseSetOperand();
      set.mayHoldStrings &= set.kind == Kind::Subtraction || operand.mayHoldStrings;
      addChild(set, std::move(operand));
    }
    return;
  }
  for (;; operand = parseSetOperand()) {
    if (!atOperator() && eat('-'))
      operand = makeRange(operand, parseSetOperand());
    if (atOperator())
      fail("Invalid set operation in character class");
    set.mayHoldStrings |= operand.mayHoldStrings;
    addChild(set, std::move(operand));
    if (peek() == ']' || peek() == kEnd)
      return;
  }
}

Term PatternParser::parseSetOperand() {
  if (eat('['))
    return parseClass();
  if (eat(u"\\q{"))
    return parseStrings();
  return peek() == '\\' ? parseClassAtom() : parseSetCharacter();
}

Term PatternParser::parseSetCharacter() {
  if (eat('\\'))
    return makeCharacter(parseCharacterEscape(/*inClass=*/true));
  if (peek() == kEnd)
    return fail("Unterminated character class");
  if (isOneOf(peek(), U"()[]{}/-|"))
    return fail("Invalid character in character class");
  if (isOneOf(peek(), U"&!#$%*+,.:;<=>?@^`~") && peek(1) == peek())
    return fail("Invalid set operation in character class");
  return makeCharacter(take(true));
}

/// After `\q{`.
Term PatternParser::parseStrings() {
  Term set = make(Kind::Union);
  do {
    Term string = make(Kind::String);
    while (peek() != '|' && peek() != '}' && peek() != kEnd)
      addChild(string, parseSetCharacter());
    set.mayHoldStrings |= string.children.size() != 1;
    addChild(set, std::move(string));
  } while (eat('|'));
  return eat('}') ? set : fail("Invalid escape");
}

} // namespace kiln::regexp
