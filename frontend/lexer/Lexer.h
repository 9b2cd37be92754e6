//===- Lexer.h - From UTF-8 to tokens -------------------------------------===//
//
// The lexer holds one token. It reads `/` as an operator and `}` as a brace; where
// the grammar wants a regular expression or more of a template, the parser says so.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "frontend/lexer/Compilation.h"

namespace kiln::syntax {

class Lexer {
public:
  struct RegExpParts {
    Name *pattern;
    Name *flags;
  };

  explicit Lexer(Compilation &compilation);

  const Token &token() const { return current; }
  void advance();
  /// A token after the current one.
  Token peek(int distance = 1);
  /// Makes an earlier token the current one.
  void rewind(const Token &token) {
    current = token;
    cursor = begin + token.end;
  }
  /// From now on every token is End.
  void abandon();

  /// Reads again from the current token, which starts with `/`.
  RegExpParts rescanRegExp();
  /// Reads again from the current token, which is `}`.
  void rescanTemplate();
  /// The raw text of the current template piece.
  Name *rawTemplateText();

private:
  uint32_t offset() const { return cursor - begin; }
  bool atEnd() const { return cursor >= end; }
  bool eat(char c) {
    if (*cursor != c)
      return false;
    ++cursor;
    return true;
  }
  bool startsWith(std::string_view text) const {
    return std::string_view(cursor, end).starts_with(text);
  }
  char32_t takeCharacter();
  char32_t peekCharacter();
  TokenKind fail(const char *message = "Invalid or unexpected token");

  TokenKind scan();
  TokenKind scanPunctuator();
  TokenKind operatorOrAssignment(TokenKind kind);
  void skipLine();
  void skipBlockComment();
  TokenKind scanWord();
  TokenKind scanUnusualWord();

  // NumberLiterals.cpp
  TokenKind scanNumber();
  TokenKind scanDecimal(bool allowsBigInt);
  bool scanDigits(uint32_t radix);
  TokenKind finishNumber(uint32_t radix, bool allowsBigInt);

  // TextLiterals.cpp
  TokenKind scanString();
  TokenKind scanTemplate();
  const char *scanEscape(bool inTemplate);
  std::optional<char32_t> scanHex(int digitCount);
  std::optional<char32_t> scanUnicodeEscape();

  Compilation &compilation;
  const char *begin;
  const char *end;
  const char *cursor;
  Token current;
  /// The text of a token that cannot be taken straight from the source.
  std::string buffer;
};

} // namespace kiln::syntax
