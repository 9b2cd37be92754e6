//===- Lexer.cpp - From UTF-8 to tokens -----------------------------------===//

#include "frontend/lexer/Lexer.h"

#include "frontend/source/Unicode.h"

#include <double-conversion/string-to-double.h>

namespace kiln::syntax {
namespace {

using enum TokenKind;
using unicode::isDigit;

constexpr auto kIsWordByte = [] {
  std::array<bool, 256> table{};
  for (char32_t c = 0; c < 0x80; ++c)
    table[c] = unicode::isAsciiLetter(c) || isDigit(c) || c == '_' || c == '$';
  return table;
}();

bool isWordByte(char c) { return kIsWordByte[static_cast<uint8_t>(c)]; }
bool isAscii(char c) { return static_cast<uint8_t>(c) < 0x80; }

double parseDouble(std::string_view text, int flags) {
  double_conversion::StringToDoubleConverter converter(flags, 0, 0, nullptr, nullptr);
  int used = 0;
  return converter.StringToDouble(text.data(), static_cast<int>(text.size()), &used);
}

/// Rounds correctly, by way of octal for the radix that the library lacks.
double parseNumber(std::string digits, uint32_t radix) {
  using Converter = double_conversion::StringToDoubleConverter;
  if (radix == 10)
    return parseDouble(digits, Converter::NO_FLAGS);
  if (radix == 16)
    return parseDouble("0x" + digits, Converter::ALLOW_HEX);
  std::string octal = "0";
  if (radix == 8)
    return parseDouble(octal + digits, Converter::ALLOW_OCTALS);
  digits.insert(0, (3 - digits.size() % 3) % 3, '0');
  for (size_t i = 0; i < digits.size(); i += 3)
    octal += static_cast<char>('0' + (digits[i] & 1) * 4 + (digits[i + 1] & 1) * 2 +
                               (digits[i + 2] & 1));
  return parseDouble(octal, Converter::ALLOW_OCTALS);
}

} // namespace

Lexer::Lexer(Compilation &compilation)
    : compilation(compilation), begin(compilation.source.data()),
      end(begin + compilation.source.size()), cursor(begin) {
  if (compilation.kind != SourceKind::Eval && startsWith(unicode::kByteOrderMark))
    cursor += unicode::kByteOrderMark.size();
  if (startsWith("#!"))
    skipLine();
  advance();
}

void Lexer::advance() {
  current.followsNewline = current.end == 0;
  current.hasEscape = false;
  current.objection = nullptr;
  current.kind = scan();
  current.end = offset();
}

Token Lexer::peek(int distance) {
  Token saved = current;
  for (int i = 0; i < distance; ++i)
    advance();
  Token next = current;
  if (!compilation.failure)
    rewind(saved);
  return next;
}

void Lexer::abandon() {
  cursor = end;
  current.kind = End;
}

TokenKind Lexer::fail(const char *message) {
  compilation.fail(current.start, message);
  abandon();
  return End;
}

char32_t Lexer::takeCharacter() {
  if (isAscii(*cursor))
    return static_cast<uint8_t>(*cursor++);
  size_t next = offset();
  char32_t c = unicode::decode(compilation.source, next);
  cursor = begin + next;
  return c;
}

char32_t Lexer::peekCharacter() {
  const char *saved = cursor;
  char32_t c = takeCharacter();
  cursor = saved;
  return c;
}

void Lexer::skipLine() {
  for (;; takeCharacter()) {
    while (static_cast<int8_t>(*cursor) > '\r')
      ++cursor;
    if (atEnd() || unicode::isLineTerminator(peekCharacter()))
      return;
  }
}

void Lexer::skipBlockComment() {
  std::string_view rest(cursor + 2, end);
  size_t length = rest.find("*/");
  if (length == std::string_view::npos) {
    fail();
    return;
  }
  while (!current.followsNewline && cursor < rest.data() + length)
    current.followsNewline = unicode::isLineTerminator(takeCharacter());
  cursor = rest.data() + length + 2;
}

TokenKind Lexer::scan() {
  bool allowsHtmlComments = compilation.kind != SourceKind::Module;
  for (;;) {
    while (*cursor == ' ')
      ++cursor;
    current.start = offset();
    char c = *cursor;
    if (isWordByte(c))
      return isDigit(c) ? scanNumber() : scanWord();
    switch (c) {
    case '\n':
    case '\r':
      current.followsNewline = true;
      [[fallthrough]];
    case '\t':
    case '\v':
    case '\f':
      ++cursor;
      continue;
    case '/':
      if (cursor[1] == '/')
        skipLine();
      else if (cursor[1] == '*')
        skipBlockComment();
      else
        break;
      continue;
    case '<':
    case '-':
      if (!allowsHtmlComments ||
          !(startsWith("<!--") || (current.followsNewline && startsWith("-->"))))
        break;
      skipLine();
      continue;
    case '\0':
      return atEnd() ? End : fail();
    case '\\':
      return scanUnusualWord();
    default:
      break;
    }
    if (isAscii(c))
      return scanPunctuator();
    char32_t character = peekCharacter();
    if (unicode::isLineTerminator(character))
      current.followsNewline = true;
    else if (!unicode::isWhiteSpace(character))
      return scanUnusualWord();
    takeCharacter();
  }
}

TokenKind Lexer::operatorOrAssignment(TokenKind kind) {
  current.assignedOperator = kind;
  return eat('=') ? CompoundAssign : kind;
}

TokenKind Lexer::scanPunctuator() {
  switch (*cursor++) {
  case '(':
    return LeftParen;
  case ')':
    return RightParen;
  case '[':
    return LeftBracket;
  case ']':
    return RightBracket;
  case '{':
    return LeftBrace;
  case '}':
    return RightBrace;
  case ';':
    return Semicolon;
  case ',':
    return Comma;
  case ':':
    return Colon;
  case '~':
    return BitNot;
  case '.':
    if (isDigit(*cursor)) {
      --cursor;
      return scanNumber();
    }
    if (!startsWith(".."))
      return Dot;
    cursor += 2;
    return Ellipsis;
  case '?':
    if (*cursor == '.' && !isDigit(cursor[1]) && eat('.'))
      return QuestionDot;
    return eat('?') ? operatorOrAssignment(Coalesce) : Question;
  case '=':
    if (eat('='))
      return eat('=') ? StrictEqual : Equal;
    return eat('>') ? Arrow : Assign;
  case '!':
    if (eat('='))
      return eat('=') ? StrictNotEqual : NotEqual;
    return Not;
  case '<':
    if (eat('<'))
      return operatorOrAssignment(Shl);
    return eat('=') ? LessEqual : Less;
  case '>':
    if (eat('>'))
      return operatorOrAssignment(eat('>') ? Shr : Sar);
    return eat('=') ? GreaterEqual : Greater;
  case '+':
    return eat('+') ? Increment : operatorOrAssignment(Plus);
  case '-':
    return eat('-') ? Decrement : operatorOrAssignment(Minus);
  case '*':
    return operatorOrAssignment(eat('*') ? Power : Star);
  case '/':
    return operatorOrAssignment(Slash);
  case '%':
    return operatorOrAssignment(Percent);
  case '&':
    return operatorOrAssignment(eat('&') ? And : BitAnd);
  case '|':
    return operatorOrAssignment(eat('|') ? Or : BitOr);
  case '^':
    return operatorOrAssignment(BitXor);
  case '"':
  case '\'':
    return scanString();
  case '`':
    return scanTemplate();
  case '#':
    if (scanUnusualWord() == End)
      return End;
    current.name = compilation.names.join("#", current.name->text);
    return PrivateName;
  default:
    return fail();
  }
}

TokenKind Lexer::scanWord() {
  const char *next = cursor;
  while (isWordByte(*next))
    ++next;
  if (*next == '\\' || !isAscii(*next)) [[unlikely]]
    return scanUnusualWord();
  current.name = compilation.names.intern({cursor, next});
  cursor = next;
  return current.name->tokenKind;
}

/// A word that may hold escapes or characters beyond ASCII.
TokenKind Lexer::scanUnusualWord() {
  buffer.clear();
  auto fits = [&](char32_t c) {
    return buffer.empty() ? unicode::isIdentifierStart(c) : unicode::isIdentifierPart(c);
  };
  for (;;) {
    if (eat('\\')) {
      std::optional<char32_t> c = eat('u') ? scanUnicodeEscape() : std::nullopt;
      if (!c || !fits(*c))
        return fail("Invalid Unicode escape sequence");
      current.hasEscape = true;
      unicode::appendCesu8(buffer, *c);
    } else if (fits(peekCharacter())) {
      unicode::appendCesu8(buffer, takeCharacter());
    } else {
      break;
    }
  }
  if (buffer.empty())
    return fail();
  current.name = compilation.names.intern(buffer);
  TokenKind kind = current.name->tokenKind;
  return kind != Identifier && current.hasEscape ? EscapedKeyword : kind;
}

/// Appends digits to `buffer`, without their separators. False if there is none.
bool Lexer::scanDigits(uint32_t radix) {
  const char *first = cursor;
  while (unicode::digitValue(*cursor) < radix) {
    buffer += *cursor++;
    if (eat('_') && unicode::digitValue(*cursor) >= radix)
      fail(*cursor == '_' ? "Only one underscore is allowed as numeric separator"
                          : "Numeric separators are not allowed at the end of numeric literals");
  }
  return cursor != first;
}

TokenKind Lexer::scanNumber() {
  buffer.clear();
  if (*cursor != '0')
    return scanDecimal(/*allowsBigInt=*/true);
  if (uint32_t radix = unicode::radixOfPrefix(cursor[1]); radix != 10) {
    cursor += 2;
    return scanDigits(radix) ? finishNumber(radix, /*allowsBigInt=*/true) : fail();
  }
  if (cursor[1] == '_')
    return fail("Numeric separator can not be used after leading 0");
  if (!isDigit(cursor[1]))
    return scanDecimal(/*allowsBigInt=*/true);

  while (isDigit(*cursor))
    buffer += *cursor++;
  if (buffer.find_first_of("89") != std::string::npos) {
    current.objection = "Decimals with leading zeros are not allowed in strict mode.";
    return scanDecimal(/*allowsBigInt=*/false);
  }
  current.objection = "Octal literals are not allowed in strict mode.";
  return finishNumber(8, /*allowsBigInt=*/false);
}

TokenKind Lexer::scanDecimal(bool allowsBigInt) {
  scanDigits(10);
  if (eat('.')) {
    allowsBigInt = false;
    buffer += '.';
    scanDigits(10);
  }
  if (eat('e') || eat('E')) {
    allowsBigInt = false;
    buffer += 'e';
    if (*cursor == '+' || *cursor == '-')
      buffer += *cursor++;
    if (!scanDigits(10))
      return fail();
  }
  return finishNumber(10, allowsBigInt);
}

TokenKind Lexer::finishNumber(uint32_t radix, bool allowsBigInt) {
  bool isBigInt = allowsBigInt && eat('n');
  if (isWordByte(*cursor) || *cursor == '\\' ||
      (!isAscii(*cursor) && unicode::isIdentifierStart(peekCharacter())))
    return fail();
  if (isBigInt) {
    current.name = compilation.names.join({begin + current.start, radix == 10 ? 0U : 2U}, buffer);
    return BigInt;
  }
  current.number = parseNumber(buffer, radix);
  return Number;
}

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
  } else if (isDigit(c)) {
    if (c != '0' || isDigit(*cursor)) {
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
  return String;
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
    return TemplateTail;
  cursor += 2;
  return TemplatePart;
}

void Lexer::rescanTemplate() {
  current.kind = scanTemplate();
  current.end = offset();
}

Name *Lexer::rawTemplateText() {
  const char *last = begin + current.end - (current.kind == TemplateTail ? 1 : 2);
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
