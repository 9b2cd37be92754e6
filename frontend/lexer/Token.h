//===- Token.h - What the lexer gives the parser --------------------------===//
#pragma once

#include <cstdint>

namespace kiln::syntax {

struct Name;

enum class TokenKind : uint8_t {
  End,
  /// Also a word that is only sometimes reserved, such as `let`, `yield` or `async`.
  Identifier,
  /// A reserved word spelled with an escape: good only as a property name.
  EscapedKeyword,
  PrivateName,
  Number,
  BigInt,
  String,
  /// A piece of a template that ends in `${`.
  TemplatePart,
  TemplateTail,
#define KILN_TOKEN(Kind, text, precedence) Kind,
#include "frontend/lexer/Tokens.def"
};

constexpr int precedenceOf(TokenKind kind) {
  switch (kind) {
#define KILN_TOKEN(Kind, text, precedence)                                                         \
  case TokenKind::Kind:                                                                            \
    return precedence;
#include "frontend/lexer/Tokens.def"
  default:
    return 0;
  }
}

constexpr bool isLogicalOperator(TokenKind kind) {
  return kind == TokenKind::And || kind == TokenKind::Or || kind == TokenKind::Coalesce;
}

struct Token {
  TokenKind kind = TokenKind::End;
  TokenKind assignedOperator = TokenKind::End;
  bool followsNewline = false;
  bool hasEscape = false;
  /// Byte offsets.
  uint32_t start = 0;
  uint32_t end = 0;
  /// Of a word, a string, a BigInt or a template piece.
  Name *name = nullptr;
  double number = 0;
  /// Why a number or string is not allowed in strict code, or a template piece without a tag.
  const char *objection = nullptr;

  bool isIdentifierName() const {
    return kind == TokenKind::Identifier || kind == TokenKind::EscapedKeyword ||
           kind >= TokenKind::Break;
  }
  bool isTemplate() const {
    return kind == TokenKind::TemplatePart || kind == TokenKind::TemplateTail;
  }
};

} // namespace kiln::syntax
