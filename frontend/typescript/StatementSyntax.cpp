//===- StatementSyntax.cpp - Types in statements and declarations ---------===//

#include "frontend/typescript/TypeEraser.h"

#include <utility>

namespace kiln::syntax {

bool TypeEraser::statement() {
  Boundary start = boundary();
  bool isOnlyType = hasStackRoom() && statementProper();
  if (isOnlyType)
    eraseFrom(start);
  return isOnlyType;
}

bool TypeEraser::block() {
  bool isOnlyType = true;
  expect(LeftBrace);
  while (before(RightBrace))
    isOnlyType &= eat(Semicolon) || statement();
  expect(RightBrace);
  return isOnlyType;
}

void TypeEraser::endStatement() {
  if (!eat(Semicolon) && before(RightBrace) && !token().followsNewline)
    unexpected();
}

void TypeEraser::condition() {
  expect(LeftParen);
  expression();
  expect(RightParen);
}

bool TypeEraser::atDeclaration() {
  if (atWord("await"))
    return isWord(nextOnLine(), "using") && lexer.peek(2).kind == Identifier && (advance(), true);
  if (atWord("using"))
    return nextOnLine().kind == Identifier && !isWord(nextOnLine(), "of");
  if (!atWord("let"))
    return at(Var) || at(Const);
  TokenKind next = lexer.peek().kind;
  return next == Identifier || next == LeftBracket || next == LeftBrace;
}

void TypeEraser::declaration(Within within) {
  advance();
  do {
    bindingTarget();
    if (at(Not) && !token().followsNewline)
      eraseToken();
    eraseAnnotation();
    if (eat(Assign))
      assignment(within);
  } while (eat(Comma));
}

void TypeEraser::forStatement() {
  eatWord("await");
  expect(LeftParen);
  if (atDeclaration())
    declaration(Within::ForHead);
  else if (!at(Semicolon))
    expression(Within::ForHead);
  if (eat(In) || eatWord("of"))
    expression();
  while (eat(Semicolon))
    if (!at(Semicolon) && !at(RightParen))
      expression();
  expect(RightParen);
  statement();
}

bool TypeEraser::statementProper() {
  TokenKind first = token().kind;
  if (first == Enum || (first == Const && lexer.peek().kind == Enum)) {
    enumDeclaration();
    return true;
  }
  switch (first) {
  case LeftBrace:
    block();
    return false;
  case If:
    do {
      advance();
      condition();
      statement();
      if (!eat(Else))
        return false;
    } while (at(If));
    statement();
    return false;
  case While:
  case With:
  case Switch:
    advance();
    condition();
    statement();
    return false;
  case Do:
    advance();
    statement();
    expect(While);
    condition();
    eat(Semicolon);
    return false;
  case For:
    advance();
    forStatement();
    return false;
  case Case:
  case Default:
    advance();
    if (first == Case)
      expression();
    expect(Colon);
    return false;
  case Try:
    advance();
    block();
    if (eat(Catch)) {
      if (at(LeftParen))
        list(LeftParen, RightParen, [&] { parameter(); });
      block();
    }
    if (eat(Finally))
      block();
    return false;
  case Class:
    classDefinition();
    return false;
  case Function:
    return !function() && (endStatement(), true);
  case Export:
    return exportDeclaration();
  case Import:
    if (TokenKind next = lexer.peek().kind; next != LeftParen && next != Dot)
      return importDeclaration();
    return wordStatement();
  case Return:
  case Throw:
  case Break:
  case Continue:
  case Debugger:
    advance();
    if (!token().followsNewline && !at(Semicolon) && before(RightBrace))
      expression();
    [[fallthrough]];
  case Semicolon:
    endStatement();
    return false;
  default:
    return wordStatement();
  }
}

/// One that does not start with a reserved word, or a declaration of variables.
bool TypeEraser::wordStatement() {
  if (typeDeclaration())
    return true;
  Token next = at(Identifier) && !atWord("await") && !atWord("yield") ? lexer.peek() : Token();
  if (next.kind == Colon) {
    advance();
    advance();
    statement();
    return false;
  }
  if (atWord("abstract") && next.kind == Class && !next.followsNewline) {
    eraseToken();
    return statementProper();
  }
  if (atWord("async") && next.kind == Function && !next.followsNewline) {
    advance();
    return statementProper();
  }
  if (atDeclaration())
    declaration(Within::Anything);
  else
    expression();
  endStatement();
  return false;
}

/// Reads one if there is one.
bool TypeEraser::typeDeclaration() {
  bool isNamespace = atWord("namespace") || atWord("module") || (isAmbient && atWord("global"));
  if (!isNamespace && !atWord("type") && !atWord("interface") && !atWord("declare"))
    return false;
  Token next = nextOnLine();
  bool isNamed = next.kind == Identifier;
  if (isNamespace && (isNamed || (isAmbient && (next.kind == String || next.kind == LeftBrace)))) {
    namespaceDeclaration();
  } else if (atWord("declare") && next.isIdentifierName() && precedenceOf(next.kind) == 0) {
    advance();
    bool wasAmbient = std::exchange(isAmbient, true);
    statement();
    isAmbient = wasAmbient;
  } else if (atWord("interface") && isNamed) {
    advance();
    advance();
    eraseTypeParameters();
    while (eat(Extends) || eat(Comma))
      type(false);
    at(LeftBrace) ? skipBrackets() : unexpected();
  } else if (atWord("type") && isNamed &&
             (lexer.peek(2).kind == Assign || lexer.peek(2).kind == Less)) {
    advance();
    advance();
    eraseTypeParameters();
    expect(Assign);
    type();
    endStatement();
  } else {
    return false;
  }
  return true;
}

void TypeEraser::namespaceDeclaration() {
  uint32_t start = token().start;
  advance();
  while (eat(Identifier) || eat(String) || eat(Dot)) {
  }
  if (isAmbient && !at(LeftBrace))
    endStatement();
  else if (!block())
    refuse(start, "namespace with values", "; move them to a module");
}

void TypeEraser::enumDeclaration() {
  refuse(token().start, "enum", "; use an object 'as const'");
  eat(Const);
  advance();
  expect(Identifier);
  at(LeftBrace) ? skipBrackets() : unexpected();
}

/// `{ a, type B, c as d }`
void TypeEraser::specifierList() {
  list(LeftBrace, RightBrace, [&] {
    uint32_t start = token().start;
    bool startsWithType = atWord("type");
    int words = 0;
    for (; token().isIdentifierName() || at(String); ++words)
      advance();
    // `type` and `type as x` name a value called type.
    if (startsWithType && words % 2 == 0)
      edits.push_back({start, at(Comma) ? token().end : previous.end, ' '});
  });
}

void TypeEraser::moduleSpecifier() {
  expect(String);
  if (at(With) && lexer.peek().kind == LeftBrace) {
    advance();
    skipBrackets();
  }
}

bool TypeEraser::importDeclaration() {
  uint32_t start = token().start;
  advance();
  bool isOnlyType = false;
  if (atWord("type")) {
    Token next = lexer.peek();
    isOnlyType = next.kind == LeftBrace || next.kind == Star ||
                 (next.kind == Identifier && lexer.peek(2).kind != String);
  }
  while (at(Identifier) || at(Star) || at(Comma) || at(LeftBrace))
    at(LeftBrace) ? specifierList() : advance();
  if (eat(Assign)) {
    if (!isOnlyType)
      refuse(start, "import alias", "; use 'import ... from' or 'require'");
    expression();
  } else {
    moduleSpecifier();
  }
  endStatement();
  return isOnlyType;
}

bool TypeEraser::exportDeclaration() {
  uint32_t start = token().start;
  advance();
  if (eat(Assign)) {
    refuse(start, "export assignment", "; assign to 'module.exports'");
    return wordStatement();
  }
  if (eatWord("as")) {
    advance();
    expect(Identifier);
    endStatement();
    return true;
  }
  if (eat(Default) && !at(Function) && !at(Class) && !at(Identifier)) {
    assignment();
    endStatement();
    return false;
  }
  bool isOnlyType = atWord("type") && (lexer.peek().kind == LeftBrace || lexer.peek().kind == Star);
  if (isOnlyType)
    advance();
  if (at(LeftBrace)) {
    specifierList();
  } else if (!eat(Star)) {
    return statementProper();
  } else if (eatWord("as")) {
    advance();
  }
  if (eatWord("from"))
    moduleSpecifier();
  endStatement();
  return isOnlyType;
}

} // namespace kiln::syntax
