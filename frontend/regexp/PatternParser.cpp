//===- PatternParser.cpp - Alternatives, groups and quantifiers -----------===//

#include "frontend/regexp/PatternParser.h"

#include "frontend/source/Unicode.h"

#include <algorithm>
#include <unicode/utf16.h>
#include <utility>

namespace kiln::regexp {

constexpr size_t kMaxGroupCount = 32767;

static Flags flagOf(char32_t letter) {
  size_t index = letter < 0x80 ? kFlagLetters.find(static_cast<char>(letter)) : kFlagLetters.npos;
  return index == kFlagLetters.npos ? 0 : 1 << index;
}

std::optional<Flags> parseFlags(std::u16string_view text) {
  Flags flags = 0;
  for (char16_t letter : text) {
    if ((flagOf(letter) & ~flags) == 0)
      return std::nullopt;
    flags |= flagOf(letter);
  }
  return (flags & kAnyUnicode) == kAnyUnicode ? std::nullopt : std::optional(flags);
}

Pattern parsePattern(std::u16string_view source, Flags flags, uintptr_t stackLimit) {
  return PatternParser(source, flags, stackLimit).parse();
}

std::string spell(std::u16string_view source, Flags flags) {
  std::string literal = "/" + unicode::toUtf8(source) + "/";
  for (char letter : kFlagLetters)
    if ((flags & flagOf(letter)) != 0)
      literal += letter;
  return literal;
}

std::string describeError(std::u16string_view source, Flags flags, const char *error) {
  return "Invalid regular expression: " + spell(source, flags) + ": " + error;
}

PatternParser::PatternParser(std::u16string_view source, Flags flags, uintptr_t stackLimit)
    : source(source), flags(flags), isUnicode((flags & kAnyUnicode) != 0), stackLimit(stackLimit) {}

Pattern PatternParser::parse() {
  pattern.flags = flags;
  pattern.groupNames.emplace_back();
  countGroups();
  pattern.root = add(parseDisjunction());
  if (peek() != kEnd)
    fail("Unmatched ')'");
  for (const Term &term : pattern.terms)
    if (term.kind == Kind::Backreference && term.low == 0 && !visibleNames.contains(term.name))
      fail("Invalid named capture referenced");
  return std::move(pattern);
}

char32_t PatternParser::take(bool joinsSurrogates) {
  char32_t c = peek();
  position += c == kEnd ? 0 : 1;
  if (joinsSurrogates && U16_IS_LEAD(c) && U16_IS_TRAIL(peek()))
    return U16_GET_SUPPLEMENTARY(c, source[position++]);
  return c;
}

Term PatternParser::fail(const char *message) {
  if (!pattern.error)
    pattern.error = message;
  position = source.size();
  return makeCharacter(0);
}

bool PatternParser::hasStackRoom() {
  if (reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) < stackLimit)
    fail("Stack overflow");
  return !pattern.error;
}

Term PatternParser::makeCharacter(char32_t c) const {
  Term term = make(Kind::Range);
  term.low = term.high = c;
  return term;
}

uint32_t PatternParser::add(Term term) {
  pattern.terms.push_back(std::move(term));
  return pattern.terms.size() - 1;
}

/// The meaning of `\1` and of `\k` depends on groups that may come later.
void PatternParser::countGroups() {
  for (bool inClass = false; peek() != kEnd;) {
    char32_t c = take(false);
    if (c == '\\') {
      take(false);
    } else if (c == '[' || c == ']') {
      inClass = c == '[';
    } else if (c == '(' && !inClass) {
      bool isNamed = peek() == '?' && peek(1) == '<' && peek(2) != '=' && peek(2) != '!';
      pattern.hasNamedGroups |= isNamed;
      totalGroupCount += isNamed || peek() != '?' ? 1 : 0;
    }
  }
  position = 0;
  if (totalGroupCount > kMaxGroupCount)
    fail("Too many captures");
}

Term PatternParser::parseDisjunction() {
  if (!hasStackRoom())
    return make(Kind::Sequence);
  size_t outerCount = visibleGroups.size();
  Term first = parseAlternative();
  if (peek() != '|')
    return first;

  Term alternation = make(Kind::Alternation);
  alternation.mayMatchEmpty = first.mayMatchEmpty;
  addChild(alternation, std::move(first));
  // Alternatives may use the same group names.
  std::vector<uint32_t> hidden;
  while (eat('|')) {
    for (; visibleGroups.size() > outerCount; visibleGroups.pop_back()) {
      hidden.push_back(visibleGroups.back());
      visibleNames.erase(pattern.groupNames[hidden.back()]);
    }
    Term alternative = parseAlternative();
    alternation.mayMatchEmpty |= alternative.mayMatchEmpty;
    addChild(alternation, std::move(alternative));
  }
  for (uint32_t group : hidden)
    if (visibleNames.insert(pattern.groupNames[group]).second)
      visibleGroups.push_back(group);
  return alternation;
}

Term PatternParser::parseAlternative() {
  Term sequence = make(Kind::Sequence);
  sequence.mayMatchEmpty = true;
  while (peek() != kEnd && peek() != '|' && peek() != ')') {
    Term term = parseTerm();
    if (sequence.children.empty() && (peek() == kEnd || peek() == '|' || peek() == ')'))
      return term;
    sequence.mayMatchEmpty &= term.mayMatchEmpty;
    addChild(sequence, std::move(term));
  }
  return sequence;
}

Term PatternParser::parseTerm() {
  auto assertion = [&](Kind kind, bool isNegated = false) {
    Term term = make(kind);
    term.isNegated = isNegated;
    term.mayMatchEmpty = true;
    return term;
  };
  if (eat('^'))
    return assertion(Kind::Start);
  if (eat('$'))
    return assertion(Kind::End);
  if (eat(u"\\b") || eat(u"\\B"))
    return assertion(Kind::WordBoundary, source[position - 1] == 'B');
  if (eat(u"(?<=") || eat(u"(?<!"))
    return finishGroup(assertion(Kind::Lookbehind, source[position - 1] == '!'));

  uint32_t firstGroup = pattern.groupNames.size();
  bool isLookahead = eat(u"(?=") || eat(u"(?!");
  Term atom = isLookahead ? finishGroup(assertion(Kind::Lookahead, source[position - 1] == '!'))
                          : parseAtom();
  std::optional<Term> repeat = parseQuantifier();
  if (!repeat)
    return atom;
  if (isLookahead && isUnicode)
    return fail("Invalid quantifier");
  repeat->firstGroup = firstGroup;
  repeat->endGroup = pattern.groupNames.size();
  repeat->mayMatchEmpty = repeat->low == 0 || atom.mayMatchEmpty;
  addChild(*repeat, std::move(atom));
  return *std::move(repeat);
}

std::optional<Term> PatternParser::parseQuantifier() {
  char32_t c = peek();
  if (c != '*' && c != '+' && c != '?' && c != '{')
    return std::nullopt;
  Term repeat = make(Kind::Repeat);
  if (c != '{') {
    ++position;
    repeat.low = c == '+' ? 1 : 0;
    repeat.high = c == '?' ? 1 : kUnbounded;
  } else if (!parseBraces(repeat)) {
    if (isUnicode)
      fail("Incomplete quantifier");
    return std::nullopt;
  }
  if (repeat.low > repeat.high)
    fail("numbers out of order in {} quantifier");
  repeat.isLazy = eat('?');
  return repeat;
}

/// Consumes nothing unless a whole `{n}`, `{n,}` or `{n,m}` comes next.
bool PatternParser::parseBraces(Term &repeat) {
  size_t start = position;
  if (eat('{') && unicode::isDigit(peek())) {
    repeat.low = repeat.high = parseDecimal();
    if (eat(','))
      repeat.high = unicode::isDigit(peek()) ? parseDecimal() : kUnbounded;
    if (eat('}'))
      return true;
  }
  position = start;
  return false;
}

uint32_t PatternParser::parseDecimal() {
  uint64_t value = 0;
  while (unicode::isDigit(peek()))
    value = std::min<uint64_t>(value * 10 + (take(false) - '0'), kUnbounded);
  return value;
}

Term PatternParser::parseAtom() {
  if (Term unused = make(Kind::Repeat); parseBraces(unused))
    return fail("Nothing to repeat");
  switch (char32_t c = take(isUnicode)) {
  case '.':
    return make(Kind::Dot);
  case '(':
    return parseGroup();
  case '[':
    return parseClass();
  case '\\':
    return parseAtomEscape();
  case '*':
  case '+':
  case '?':
    return fail("Nothing to repeat");
  case '{':
  case '}':
  case ']':
    return isUnicode ? fail("Lone quantifier brackets") : makeCharacter(c);
  default:
    return makeCharacter(c);
  }
}

Term PatternParser::parseGroup() {
  Term group = make(Kind::Group);
  group.low = pattern.groupNames.size();
  std::u16string name;
  if (eat(u"?<")) {
    name = parseGroupName();
    if (!visibleNames.insert(name).second)
      return fail("Duplicate capture group name");
    visibleGroups.push_back(group.low);
  } else if (eat('?')) {
    return parseModifiedGroup();
  }
  pattern.groupNames.push_back(std::move(name));
  return finishGroup(std::move(group));
}

Term PatternParser::finishGroup(Term group) {
  Term body = parseDisjunction();
  if (!eat(')'))
    return fail("Unterminated group");
  if (group.kind == Kind::Sequence)
    return body;
  group.mayMatchEmpty |= body.mayMatchEmpty;
  addChild(group, std::move(body));
  return group;
}

/// `(?ims-ims:...)`, of which `(?:...)` is the simplest.
Term PatternParser::parseModifiedGroup() {
  Flags outer = flags;
  Flags seen = 0;
  bool removes = false;
  while (!eat(':')) {
    char32_t c = take(false);
    Flags flag = flagOf(c) & (kIgnoreCase | kMultiline | kDotAll);
    if (c == '-' && std::exchange(removes, true))
      return fail("Multiple dashes in flag group");
    if (c != '-' && flag == 0)
      return fail("Invalid group");
    if ((seen & flag) != 0)
      return fail("Repeated flag in flag group");
    seen |= flag;
    flags = removes ? flags & ~flag : flags | flag;
  }
  if (removes && seen == 0)
    return fail("Invalid flag group");
  Term body = finishGroup(make(Kind::Sequence));
  flags = outer;
  return body;
}

/// Up to and including the `>`.
std::u16string PatternParser::parseGroupName() {
  std::string name;
  while (name.empty() || !eat('>')) {
    std::optional<char32_t> c = eat(u"\\u") ? parseUnicodeEscape(true) : take(true);
    if (!c || *c == kEnd ||
        !(name.empty() ? unicode::isIdentifierStart(*c) : unicode::isIdentifierPart(*c))) {
      fail(c ? "Invalid capture group name" : "Invalid Unicode escape");
      break;
    }
    unicode::appendUtf8(name, *c);
  }
  return unicode::toUtf16(name);
}

Term PatternParser::parseAtomEscape() {
  Term reference = make(Kind::Backreference);
  reference.mayMatchEmpty = true;
  if (unicode::isDigit(peek()) && peek() != '0') {
    size_t start = position;
    reference.low = parseDecimal();
    if (reference.low <= totalGroupCount) {
      pattern.hasBackreferences = true;
      return reference;
    }
    if (isUnicode)
      return fail("Invalid escape");
    position = start;
  }
  if ((isUnicode || pattern.hasNamedGroups) && eat('k')) {
    if (!eat('<'))
      return fail("Invalid named reference");
    reference.name = parseGroupName();
    pattern.hasBackreferences = true;
    return reference;
  }
  if (std::optional<Term> set = parseSetEscape())
    return *std::move(set);
  return makeCharacter(parseCharacterEscape(/*inClass=*/false));
}

} // namespace kiln::regexp
