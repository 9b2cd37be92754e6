//===- TextLiterals.cpp - Scans strings, templates and patterns -----------===//

#include "frontend/lexer/Lexer.h"
#include "frontend/source/Unicode.h"

namespace kiln::syntax {

std::optional<char32_t> Lexer::scanHex(int digitCount) {
  char32_t value = 0;
  for (int i = 0; i < digitCount; ++i) {
    if (unicode::digitValue(*cursor) >= 16)
      return std::nullopt;
    value = value * 16 + unicode::digitValue(*cursor++);
  }
  return value;
}

/// What follows `\u`.
std::optional<char32_t> Lexer::scanUnicodeEscape() {
  if (!eat('{'))
    return scanHex(4);
  char32_t value = 0;
  do {
    std::optional<char32_t> digit = scanHex(1);
    if (!digit || (value = value * 16 + *digit) > unicode::kMaxCodePoint)
      return std::nullopt;
  } while (!eat('}'));
  return value;
}

/// Appends the value of what follows a backslash. Returns an error message, or null.
const char *Lexer::scanEscape(bool inTemplate) {
  constexpr std::string_view kLetters = "bfnrtv";
  constexpr std::string_view kControls = "\b\f\n\r\t\v";
  if (atEnd())
    return nullptr;
  char32_t c = takeCharacter();
  if (unicode::isLineTerminator(c)) {
    if (c == '\r')
      eat('\n');
    return nullptr;
  }
  if (c == 'x' || c == 'u') {
    std::optional<char32_t> value = c == 'x' ? scanHex(2) : scanUnicodeEscape();
    if (!value)
      return c == 'x' ? "Invalid hexadecimal escape sequence" : "Invalid Unicode escape sequence";
    c = *value;
  } else if (c == '8' || c == '9') {
    if (inTemplate)
      return "\\8 and \\9 are not allowed in template strings.";
    current.objection = "\\8 and \\9 are not allowed in strict mode.";
  } else if (unicode::isDigit(c)) {
    if (c != '0' || unicode::isDigit(*cursor)) {
      if (inTemplate)
        return "Octal escape sequences are not allowed in template strings";
      current.objection = "Octal escape sequences are not allowed in strict mode.";
    }
    c -= '0';
    for (int i = 0; i < 2 && c < 32 && unicode::digitValue(*cursor) < 8; ++i)
      c = c * 8 + (*cursor++ - '0');
  } else if (c < 0x80 && kLetters.find(static_cast<char>(c)) != std::string_view::npos) {
    c = static_cast<uint8_t>(kControls[kLetters.find(static_cast<char>(c))]);
  }
  unicode::appendCesu8(buffer, c);
  return nullptr;
}

TokenKind Lexer::scanString() {
  char quote = cursor[-1];
  buffer.clear();
  for (;;) {
    const char *run = cursor;
    while (*cursor != quote && *cursor != '\\' && static_cast<int8_t>(*cursor) >= ' ')
      ++cursor;
    buffer.append(run, cursor);
    if (eat(quote))
      break;
    if (atEnd() || *cursor == '\n' || *cursor == '\r')
      return fail();
    if (!eat('\\')) {
      unicode::appendCesu8(buffer, takeCharacter());
      continue;
    }
    current.hasEscape = true;
    if (const char *error = scanEscape(/*inTemplate=*/false))
      return fail(error);
  }
  current.name = compilation.names.intern(buffer);
  return TokenKind::String;
}

TokenKind Lexer::scanTemplate() {
  buffer.clear();
  while (*cursor != '`' && !startsWith("${")) {
    if (atEnd())
      return fail("Unterminated template literal");
    if (eat('\\')) {
      if (const char *error = scanEscape(/*inTemplate=*/true))
        current.objection = error;
    } else if (eat('\r')) {
      eat('\n');
      buffer += '\n';
    } else {
      unicode::appendCesu8(buffer, takeCharacter());
    }
  }
  current.name = compilation.names.intern(buffer);
  if (eat('`'))
    return TokenKind::TemplateTail;
  cursor += 2;
  return TokenKind::TemplatePart;
}

void Lexer::rescanTemplate() {
  current.kind = scanTemplate();
  current.end = offset();
}

Name *Lexer::rawTemplateText() {
  const char *last = begin + current.end - (current.kind == TokenKind::TemplateTail ? 1 : 2);
  buffer.clear();
  for (cursor = begin + current.start + 1; cursor < last;) {
    char32_t c = takeCharacter();
    if (c == '\r')
      eat('\n');
    unicode::appendCesu8(buffer, c == '\r' ? '\n' : c);
  }
  cursor = begin + current.end;
  return compilation.names.intern(buffer);
}

Lexer::RegExpParts Lexer::rescanRegExp() {
  NameTable &names = compilation.names;
  cursor = begin + current.start + 1;
  buffer.clear();
  for (bool inClass = false, isEscaped = false; isEscaped || inClass || !eat('/');) {
    if (atEnd() || unicode::isLineTerminator(peekCharacter())) {
      fail("Invalid regular expression: missing /");
      return {names.empty, names.empty};
    }
    char32_t c = takeCharacter();
    unicode::appendCesu8(buffer, c);
    if (!isEscaped && (c == '[' || c == ']'))
      inClass = c == '[';
    isEscaped = !isEscaped && c == '\\';
  }
  const char *flags = cursor;
  while (unicode::isIdentifierPart(peekCharacter()))
    takeCharacter();
  current.end = offset();
  return {names.intern(buffer), names.intern({flags, cursor})};
}

} // namespace kiln::syntax
