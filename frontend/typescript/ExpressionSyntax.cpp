//===- ExpressionSyntax.cpp - Types in expressions, functions and classes -===//

#include "frontend/typescript/TypeEraser.h"

namespace kiln::syntax {
namespace {

bool isAccessModifier(const Token &token) {
  constexpr std::string_view kWords[] = {"public", "private", "protected", "readonly", "override"};
  return token.kind == TokenKind::Identifier && std::ranges::count(kWords, token.name->text) != 0;
}

bool startsKey(const Token &token) {
  using enum TokenKind;
  return token.isIdentifierName() || token.kind == PrivateName || token.kind == String ||
         token.kind == Number || token.kind == BigInt || token.kind == LeftBracket;
}

} // namespace

bool TypeEraser::startsExpression(const Token &token) {
  constexpr TokenKind kStarts[] = {
      Identifier,  PrivateName, Number, BigInt, String,    TemplatePart, TemplateTail, LeftParen,
      LeftBracket, LeftBrace,   Not,    BitNot, Increment, Decrement,    Plus,         Minus,
      Slash,       Less,        Class,  Delete, False,     Function,     Import,       New,
      Null,        Super,       This,   True,   TypeOf,    Void};
  return std::ranges::count(kStarts, token.kind) != 0;
}

void TypeEraser::expression(Within within) {
  do
    assignment(within);
  while (eat(Comma));
}

void TypeEraser::assignment(Within within) {
  if (!hasStackRoom() || arrowFunction(within))
    return;
  if (eatWord("yield")) {
    if (!token().followsNewline && (eat(Star) || startsExpression(token())))
      assignment(within);
    return;
  }
  for (operand();;) {
    if ((atWord("as") || atWord("satisfies")) && !token().followsNewline) {
      uint32_t start = token().start;
      advance();
      type();
      // The type ended the statement, and the next line must not become a call or an index.
      bool wouldRunOn = at(LeftParen) || at(LeftBracket) || token().isTemplate();
      eraseFrom(start, wouldRunOn && token().followsNewline ? ';' : ' ');
    } else if (precedenceOf(token().kind) != 0 && !(at(In) && within == Within::ForHead)) {
      advance();
      operand();
    } else {
      break;
    }
  }
  if (eat(Question)) {
    assignment(Within::Consequent);
    expect(Colon);
    assignment(within);
  } else if (eat(Assign) || eat(CompoundAssign)) {
    assignment(within);
  }
}

bool TypeEraser::arrowHead(bool &hasReturnType) {
  if (atWord("async") && nextOnLine().kind != Arrow && nextOnLine().kind != End)
    advance();
  if (eat(Identifier))
    return eat(Arrow);
  uint32_t start = token().start;
  eraseTypeParameters();
  // No line may end after `async` or `return`, or before `=>`. So the parentheses move.
  auto spansLines = [&](uint32_t from) {
    return compilation.source.find_first_of("\r\n", from) < token().start;
  };
  if (start != token().start && spansLines(start))
    edits.push_back({start, token().end, '('});
  list(LeftParen, RightParen, [&] { parameter(); });
  uint32_t closer = previous.start;
  hasReturnType = at(Colon);
  eraseReturnType();
  if (hasReturnType && at(Arrow) && spansLines(closer)) {
    eraseFrom(closer);
    edits.push_back({previous.start, previous.end, ')'});
  }
  return eat(Arrow);
}

void TypeEraser::arrowBody(Within within) {
  if (at(LeftBrace))
    block();
  else
    assignment(within);
}

bool TypeEraser::arrowFunction(Within within) {
  uint32_t start = token().start;
  bool mayBe =
      at(LeftParen) || at(Less) || atWord("async") ||
      (at(Identifier) && !atWord("yield") && !atWord("await") && lexer.peek().kind == Arrow);
  if (!mayBe || notArrows.contains(start))
    return false;
  bool isDone = false;
  bool isArrow = attempt([&] {
    bool hasReturnType = false;
    if (!arrowHead(hasReturnType))
      return false;
    // In `a ? (b) : c => d` the colon is the conditional's, unless another follows.
    isDone = hasReturnType && within == Within::Consequent;
    return !isDone || (arrowBody(within), at(Colon));
  });
  if (!isArrow)
    notArrows.insert(start);
  else if (!isDone)
    arrowBody(within);
  return isArrow;
}

void TypeEraser::operand() {
  constexpr TokenKind kPrefixes[] = {Not,       BitNot, Plus, Minus,  Increment,
                                     Decrement, TypeOf, Void, Delete, New};
  while ((std::ranges::count(kPrefixes, token().kind) != 0 &&
          !(at(New) && lexer.peek().kind == Dot)) ||
         (atWord("await") && startsExpression(lexer.peek())))
    advance();
  if (uint32_t start = token().start; at(Less)) {
    typeArguments();
    return refuse(start, "angle-bracket assertion", "; write 'value as Type'");
  }
  primary();
  suffixes();
  if (!token().followsNewline && !eat(Increment))
    eat(Decrement);
}

bool TypeEraser::eraseCallTypeArguments() {
  uint32_t start = token().start;
  return (at(Less) || at(Shl)) && attempt([&] {
           typeArguments(/*mustEndAlone=*/true);
           eraseFrom(start);
           if (at(LeftParen) || token().isTemplate())
             return true;
           if (at(Plus) || at(Minus) || at(Less) || at(Greater))
             return false;
           return token().followsNewline || at(Slash) || atWord("as") || atWord("satisfies") ||
                  atWord("implements") || !startsExpression(token());
         });
}

void TypeEraser::suffixes() {
  for (;;) {
    if (eat(Dot) || (eat(QuestionDot) && (token().isIdentifierName() || at(PrivateName)))) {
      token().isIdentifierName() ? advance() : expect(PrivateName);
    } else if (at(LeftParen)) {
      list(LeftParen, RightParen, [&] { element(); });
    } else if (eat(LeftBracket)) {
      expression();
      expect(RightBracket);
    } else if (token().isTemplate()) {
      templateWith([&] { expression(); });
    } else if (at(Not) && !token().followsNewline) {
      eraseToken();
    } else if (!eraseCallTypeArguments()) {
      return;
    }
  }
}

void TypeEraser::element() {
  eat(Ellipsis);
  if (!at(Comma))
    assignment();
}

void TypeEraser::primary() {
  if (!hasStackRoom())
    return;
  if (atWord("async") && nextOnLine().kind == Function)
    advance();
  if (atOperator("/")) {
    lexer.rescanRegExp();
    return advance();
  }
  switch (token().kind) {
  case LeftParen:
    advance();
    expression();
    return expect(RightParen);
  case LeftBracket:
    return list(LeftBracket, RightBracket, [&] { element(); });
  case LeftBrace:
    return list(LeftBrace, RightBrace, [&] { objectMember(); });
  case TemplatePart:
  case TemplateTail:
    return templateWith([&] { expression(); });
  case Function:
    return function() ? void() : unexpected();
  case Class:
    return classDefinition();
  default:
    return startsExpression(token()) ? advance() : unexpected();
  }
}

void TypeEraser::propertyKey() {
  if (!eat(LeftBracket))
    return startsKey(token()) ? advance() : unexpected();
  assignment();
  expect(RightBracket);
}

/// Of a literal or a pattern.
void TypeEraser::objectMember() {
  if (at(Ellipsis))
    return element();
  if (atWord("async") || atWord("get") || atWord("set"))
    if (Token next = lexer.peek(); startsKey(next) || next.kind == Star)
      advance();
  eat(Star);
  propertyKey();
  if (at(LeftParen) || at(Less))
    signatureAndBody();
  else if (eat(Colon) || eat(Assign))
    assignment();
}

void TypeEraser::bindingTarget() {
  if (at(LeftBracket) || at(LeftBrace))
    primary();
  else
    expect(Identifier);
}

void TypeEraser::parameter() {
  uint32_t start = token().start;
  if (at(This) && lexer.peek().kind == Colon) {
    advance();
    eraseAnnotation();
    edits.push_back({start, at(Comma) ? token().end : previous.end, ' '});
    return;
  }
  while (isAccessModifier(token()) && lexer.peek().kind == Identifier &&
         !isWord(lexer.peek(), "as")) {
    advance();
    refuse(start, "parameter property", "; declare the field and assign it in the constructor");
  }
  eat(Ellipsis);
  bindingTarget();
  if (at(Question))
    eraseToken();
  eraseAnnotation();
  if (eat(Assign))
    assignment();
}

/// Returns whether there is a body. An overload has none.
bool TypeEraser::signatureAndBody() {
  eraseTypeParameters();
  list(LeftParen, RightParen, [&] { parameter(); });
  eraseReturnType();
  if (!at(LeftBrace))
    return false;
  block();
  return true;
}

/// Likewise.
bool TypeEraser::function() {
  expect(Function);
  eat(Star);
  eat(Identifier);
  return signatureAndBody();
}

void TypeEraser::classDefinition() {
  expect(Class);
  if (!atWord("implements"))
    eat(Identifier);
  eraseTypeParameters();
  if (eat(Extends)) {
    operand();
    if (uint32_t start = token().start; at(Less) || at(Shl)) {
      typeArguments();
      eraseFrom(start);
    }
  }
  if (uint32_t start = token().start; eatWord("implements")) {
    do
      type();
    while (eat(Comma));
    eraseFrom(start);
  }
  expect(LeftBrace);
  while (before(RightBrace))
    if (!eat(Semicolon))
      classMember();
  expect(RightBrace);
}

/// Returns whether they say that the member does not exist at run time.
bool TypeEraser::memberModifiers(Boundary start) {
  bool isOnlyType = false;
  while (at(Identifier)) {
    bool isAccessor = atWord("get") || atWord("set");
    bool isKept = isAccessor || atWord("static") || atWord("async") || atWord("accessor");
    bool erasesMember = atWord("declare") || atWord("abstract");
    if (!isKept && !erasesMember && !isAccessModifier(token()))
      break;
    Token next = isAccessor || atWord("static") ? lexer.peek() : nextOnLine();
    if (!startsKey(next) && (next.kind != Star || isAccessor))
      break;
    isOnlyType |= erasesMember;
    advance();
    if (!isKept)
      eraseFrom({previous.start, start.needsSemicolon && previous.start == start.start});
  }
  return isOnlyType;
}

void TypeEraser::classMember() {
  Boundary start = boundary();
  if (atWord("static") && lexer.peek().kind == LeftBrace) {
    advance();
    block();
    return;
  }
  bool isOnlyType = memberModifiers(start);
  eat(Star);
  if (at(LeftBracket) && lexer.peek().kind == Identifier && lexer.peek(2).kind == Colon) {
    isOnlyType = true;
    skipBrackets();
  } else {
    propertyKey();
  }
  bool isModifierName =
      isWord(previous, "get") || isWord(previous, "set") || isWord(previous, "static");
  uint32_t keyEnd = previous.end;
  if (at(Question) || (at(Not) && !token().followsNewline))
    eraseToken();
  if (at(LeftParen) || at(Less)) {
    if (signatureAndBody() && !isOnlyType)
      return;
    isOnlyType = true;
  } else {
    eraseAnnotation();
    if (isModifierName && !at(Assign) && !at(Semicolon))
      eraseFrom(keyEnd, ';');
    if (eat(Assign))
      assignment();
  }
  endStatement();
  if (isOnlyType)
    eraseFrom(start);
}

} // namespace kiln::syntax
