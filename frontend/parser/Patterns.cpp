//===- Patterns.cpp - Binding patterns and assignment targets -------------===//

#include "frontend/parser/Parser.h"

namespace kiln::syntax {

constexpr const char *kInvalidTarget = "Invalid destructuring assignment target";

Node *Parser::parseBindingTarget() {
  if (at(TokenKind::LeftBracket) && hasStackRoom())
    return parseArrayBinding();
  if (at(TokenKind::LeftBrace) && hasStackRoom())
    return parseObjectBinding();
  return parseIdentifier();
}

Node *Parser::withDefault(Node *target) {
  uint32_t position = token().start;
  if (!eat(TokenKind::Assign))
    return target;
  Node *value = parseAssignment();
  nameAfterTarget(value, target);
  return make<Assign>(position, TokenKind::Assign, target, value);
}

Node *Parser::parseBindingElement() { return withDefault(parseBindingTarget()); }

Node *Parser::parseArrayBinding() {
  uint32_t start = token().start;
  advance();
  ListBuilder elements(*this);
  while (before(TokenKind::RightBracket)) {
    uint32_t position = token().start;
    if (eat(TokenKind::Ellipsis)) {
      elements.add(make<Spread>(position, parseBindingTarget()));
      if (!at(TokenKind::RightBracket))
        fail(position, "Rest element must be last element");
      break;
    }
    elements.add(at(TokenKind::Comma) ? make<Literal>(position, Literal::Type::Hole)
                                      : parseBindingElement());
    if (!at(TokenKind::RightBracket))
      expect(TokenKind::Comma);
  }
  expect(TokenKind::RightBracket);
  return make<ArrayLiteral>(start, elements.finish());
}

Node *Parser::parseObjectBinding() {
  uint32_t start = token().start;
  advance();
  ListBuilder properties(*this);
  while (before(TokenKind::RightBrace)) {
    uint32_t position = token().start;
    if (eat(TokenKind::Ellipsis)) {
      properties.add(make<Spread>(position, parseIdentifier()));
      if (!at(TokenKind::RightBrace))
        fail(position, "Rest element must be last element");
      break;
    }
    auto *property = make<Property>(position);
    if (at(TokenKind::Identifier) && lexer.peek().kind != TokenKind::Colon) {
      Identifier *identifier = parseIdentifier();
      property->key = makeString(position, identifier->name);
      property->value = withDefault(identifier);
    } else {
      parsePropertyKey(property, /*inClass=*/false);
      expect(TokenKind::Colon);
      property->value = parseBindingElement();
    }
    properties.add(property);
    if (!at(TokenKind::RightBrace))
      expect(TokenKind::Comma);
  }
  expect(TokenKind::RightBrace);
  return make<ObjectLiteral>(start, properties.finish());
}

/// Annex B makes assigning to a call in sloppy code an error at run time, if `allowsCall`.
void Parser::checkSimpleTarget(Node *node, const char *message, bool allowsCall) {
  if (auto *identifier = node->tryAs<Identifier>())
    return checkBindingName(identifier->name, node->position);
  if (auto *call = node->tryAs<Call>(); call && allowsCall && !isStrict())
    if (call->arguments.empty() || !call->arguments[0]->is<TemplateObject>())
      return;
  if (!node->is<Member>())
    fail(node->position, message);
}

/// Checks that an expression is a target: of an assignment, or of a parameter if `isBinding`.
void Parser::checkPattern(Node *node, bool isBinding) {
  if (!hasStackRoom())
    return;
  if (node->isParenthesized && (isBinding || node->isPattern()))
    fail(node->position, kInvalidTarget);
  else if (auto *array = node->tryAs<ArrayLiteral>())
    checkPatternList(array->elements, array->hasTrailingComma, isBinding, /*isObject=*/false);
  else if (auto *object = node->tryAs<ObjectLiteral>())
    checkPatternList(object->properties, object->hasTrailingComma, isBinding, /*isObject=*/true);
  else if (isBinding && !node->is<Identifier>())
    fail(node->position, kInvalidTarget);
  else
    checkSimpleTarget(node, kInvalidTarget, /*allowsCall=*/false);
}

void Parser::checkPatternElement(Node *node, bool isBinding) {
  auto *assign = node->tryAs<Assign>();
  if (!assign || assign->op != TokenKind::Assign || assign->isParenthesized)
    return checkPattern(node, isBinding);
  // The target of a default was checked as that of an assignment when it was parsed.
  if (isBinding || !assign->target->isPattern())
    checkPattern(assign->target, isBinding);
}

void Parser::checkPatternList(NodeList items, bool hasTrailingComma, bool isBinding,
                              bool isObject) {
  for (Node *item : items) {
    if (auto *rest = item->tryAs<Spread>()) {
      if (item != items.back() || hasTrailingComma)
        fail(item->position, "Rest element must be last element");
      if (isObject && rest->operand->isPattern())
        fail(item->position,
             "`...` must be followed by an assignable reference in assignment contexts");
      checkPattern(rest->operand, isBinding);
    } else if (auto *property = item->tryAs<Property>()) {
      checkPatternElement(property->value, isBinding);
    } else if (!item->is<Literal>() || item->as<Literal>()->type != Literal::Type::Hole) {
      checkPatternElement(item, isBinding);
    }
  }
}

void Parser::reportCoverError() {
  if (coverError.message)
    fail(coverError.position, coverError.message);
}

} // namespace kiln::syntax
