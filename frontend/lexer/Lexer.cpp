//===- Lexer.cpp - From UTF-8 to tokens -----------------------------------===//

#include "frontend/lexer/Lexer.h"

#include "frontend/lexer/WordBytes.h"
#include "frontend/source/Unicode.h"

namespace kiln::syntax {
namespace {

using enum TokenKind;
using unicode::isDigit;

/// The punctuators that start no longer one, by their byte; else End.
constexpr auto kLonePunctuators = [] {
  std::array<TokenKind, 256> kinds{};
  kinds['('] = LeftParen;
  kinds[')'] = RightParen;
  kinds['['] = LeftBracket;
  kinds[']'] = RightBracket;
  kinds['{'] = LeftBrace;
  kinds['}'] = RightBrace;
  kinds[';'] = Semicolon;
  kinds[','] = Comma;
  kinds[':'] = Colon;
  kinds['~'] = BitNot;
  return kinds;
}();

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
    if (TokenKind kind = kLonePunctuators[static_cast<uint8_t>(c)]; kind != End) {
      ++cursor;
      return kind;
    }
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
  const char *next = skipWordBytes(cursor, end);
  if (*next == '\\' || !isAscii(*next)) [[unlikely]]
    return scanUnusualWord();
  current.name = static_cast<size_t>(end - cursor) >= sizeof(uint64_t)
                     ? compilation.names.internPadded({cursor, next})
                     : compilation.names.intern({cursor, next});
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

} // namespace kiln::syntax
