//===- TypeSyntax.cpp - Where a type ends ---------------------------------===//

#include "frontend/typescript/TypeEraser.h"

namespace kiln::syntax {

/// From an opening bracket of any kind to its partner. Types hold no regular expressions.
void TypeEraser::skipBrackets() {
  if (!hasStackRoom())
    return;
  TokenKind closer = at(LeftParen) ? RightParen : at(LeftBracket) ? RightBracket : RightBrace;
  for (advance(); before(closer);) {
    if (at(LeftParen) || at(LeftBracket) || at(LeftBrace))
      skipBrackets();
    else if (at(TemplatePart))
      templateWith([&] { type(); });
    else if (at(RightParen) || at(RightBracket) || at(RightBrace))
      unexpected();
    else
      advance();
  }
  expect(closer);
}

/// Up to and including the `=>` of a function or constructor type.
bool TypeEraser::functionTypeHead() {
  if (!at(LeftParen) && !at(Less) && !at(New) && !atWord("abstract"))
    return false;
  return attempt([&] {
    eatWord("abstract");
    eat(New);
    if (at(Less))
      typeParameters();
    // In `(): (A | B) => x` the parentheses hold a type, and the arrow is not the type's.
    Token first = lexer.peek();
    TokenKind second = lexer.peek(2).kind;
    bool startsParameter =
        first.kind == RightParen || first.kind == Ellipsis ||
        ((first.kind == Identifier || first.kind == This) &&
         (second == Colon || second == Comma || second == Question || second == RightParen));
    if (!at(LeftParen))
      return false;
    if (first.kind == LeftBrace || first.kind == LeftBracket) {
      attempt([&] {
        advance();
        skipBrackets();
        startsParameter = at(Colon) || at(Comma) || at(Question) || at(RightParen);
        return false;
      });
    }
    if (startsParameter)
      skipBrackets();
    return startsParameter && eat(Arrow);
  });
}

void TypeEraser::type(bool allowsConditional) {
  if (!hasStackRoom())
    return;
  if (functionTypeHead())
    return returnType();
  if (!eat(BitOr))
    eat(BitAnd);
  do {
    if (functionTypeHead())
      return returnType();
    typeOperand(allowsConditional);
  } while (eat(BitOr) || eat(BitAnd));
  if (!allowsConditional || token().followsNewline || !eat(Extends))
    return;
  type(false);
  expect(Question);
  type();
  expect(Colon);
  type();
}

void TypeEraser::typeOperand(bool allowsConditional) {
  auto atTypeOperator = [&] {
    if (!atWord("keyof") && !atWord("readonly") && !atWord("unique"))
      return false;
    Token next = lexer.peek();
    return next.isIdentifierName() || next.kind == LeftParen || next.kind == LeftBracket ||
           next.kind == LeftBrace || next.kind == String || next.isTemplate();
  };
  while (atTypeOperator())
    advance();
  if (atWord("infer") && lexer.peek().kind == Identifier) {
    advance();
    advance();
    // The constraint, unless this is itself the test of a conditional type.
    attempt([&] { return eat(Extends) && (type(false), !allowsConditional || !at(Question)); });
    return;
  }
  primaryType();
  while (!token().followsNewline && eat(LeftBracket)) {
    if (!at(RightBracket))
      type();
    expect(RightBracket);
  }
}

void TypeEraser::tupleElement() {
  eat(Ellipsis);
  attempt([&] { return token().isIdentifierName() && (advance(), eat(Question), eat(Colon)); });
  type();
  eat(Question);
}

void TypeEraser::primaryType() {
  if (at(LeftBrace))
    return skipBrackets();
  if (at(LeftBracket))
    return list(LeftBracket, RightBracket, [&] { tupleElement(); });
  if (token().isTemplate())
    return templateWith([&] { type(); });
  if (eat(LeftParen)) {
    type();
    return expect(RightParen);
  }
  if (eat(Minus) ? eat(Number) || eat(BigInt) : eat(String) || eat(Number) || eat(BigInt))
    return;
  if (eat(True) || eat(False) || eat(Null) || eat(Void) || eat(Const))
    return;
  eat(TypeOf);
  if (eat(Import) && at(LeftParen))
    skipBrackets();
  else if (!eat(This))
    expect(Identifier);
  while (eat(Dot))
    token().isIdentifierName() ? advance() : expect(PrivateName);
  // `count as number < limit` compares.
  constexpr std::string_view kKeywordTypes[] = {"any",       "bigint", "boolean", "never",
                                                "number",    "object", "string",  "symbol",
                                                "undefined", "unknown"};
  bool isKeyword =
      previous.kind == Identifier && std::ranges::count(kKeywordTypes, previous.name->text) != 0;
  if (!token().followsNewline && (at(Less) || at(Shl)) && !isKeyword)
    typeArguments();
}

/// A type, or a predicate such as `asserts x is T`.
void TypeEraser::returnType() {
  if (atWord("asserts"))
    if (Token next = nextOnLine();
        (next.kind == Identifier && !isWord(next, "is")) || next.kind == This)
      advance();
  if ((at(Identifier) || at(This)) && isWord(nextOnLine(), "is")) {
    advance();
    advance();
  }
  type();
}

void TypeEraser::typeArguments(bool mustEndAlone) {
  expectCharacter('<');
  do
    type();
  while (eat(Comma) && !atOperator(">"));
  mustEndAlone ? expect(Greater) : expectCharacter('>');
}

void TypeEraser::typeParameters() {
  expect(Less);
  do {
    while (at(Const) || at(In) || (atWord("out") && lexer.peek().kind == Identifier))
      advance();
    expect(Identifier);
    if (eat(Extends))
      type();
    if (eat(Assign))
      type();
  } while (eat(Comma) && !atOperator(">"));
  expectCharacter('>');
}

void TypeEraser::eraseTypeParameters() {
  uint32_t start = token().start;
  if (!at(Less))
    return;
  typeParameters();
  eraseFrom(start);
}

void TypeEraser::eraseAnnotation() {
  uint32_t start = token().start;
  if (!eat(Colon))
    return;
  type();
  eraseFrom(start);
}

void TypeEraser::eraseReturnType() {
  uint32_t start = token().start;
  if (!eat(Colon))
    return;
  returnType();
  eraseFrom(start);
}

} // namespace kiln::syntax
