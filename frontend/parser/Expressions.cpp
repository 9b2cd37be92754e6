//===- Expressions.cpp - Operators, member accesses and calls -------------===//

#include "frontend/parser/Parser.h"

#include <utility>

namespace kiln::syntax {

Node *Parser::parseExpression(AllowIn allowIn) {
  return finishSequence(parseAssignment(allowIn), allowIn);
}

Node *Parser::finishSequence(Node *first, AllowIn allowIn) {
  if (!at(TokenKind::Comma))
    return first;
  ListBuilder operands(*this);
  operands.add(first);
  while (eat(TokenKind::Comma))
    operands.add(parseAssignment(allowIn));
  return make<Sequence>(first->position, operands.finish());
}

Node *Parser::parseAssignment(AllowIn allowIn) {
  CoverError outer = std::exchange(coverError, {});
  Node *node = parseAssignmentOrPattern(allowIn);
  reportCoverError();
  coverError = outer;
  return node;
}

/// If the result is a literal that is valid only as a pattern, `coverError` says why.
Node *Parser::parseAssignmentOrPattern(AllowIn allowIn) {
  if (!hasStackRoom())
    return unexpected();
  if (state->function->isGenerator && atWord(names.yield))
    return parseYield(allowIn);

  CoverError outer = std::exchange(coverError, {});
  Node *node = parseConditional(allowIn);
  if (!node->isPattern())
    reportCoverError();
  if (at(TokenKind::Arrow))
    node = parseArrow(node, allowIn);
  else if (at(TokenKind::Assign) || at(TokenKind::CompoundAssign))
    node = finishAssignment(node, allowIn);
  if (outer.message)
    coverError = outer;
  return node;
}

Node *Parser::finishAssignment(Node *target, AllowIn allowIn) {
  uint32_t position = token().start;
  TokenKind op = at(TokenKind::Assign) ? TokenKind::Assign : token().assignedOperator;
  if (op == TokenKind::Assign && target->isPattern()) {
    checkPattern(target, /*isBinding=*/false);
    coverError = {};
  } else {
    checkSimpleTarget(target, "Invalid left-hand side in assignment", !isLogicalOperator(op));
  }
  advance();
  Node *value = parseAssignment(allowIn);
  if (op == TokenKind::Assign || isLogicalOperator(op))
    nameAfterTarget(value, target);
  auto *assignment = make<Assign>(position, op, target, value);
  if (commonJsExports && !compilation.failure)
    commonJsExports->note(assignment);
  return assignment;
}

/// Steps past `yield` or `await`.
void Parser::noteSuspension(const char *messageInParameters) {
  if (state->inParameters)
    fail(token().start, messageInParameters);
  state->lastSuspension = token().end;
  advance();
}

Node *Parser::parseYield(AllowIn allowIn) {
  uint32_t position = token().start;
  noteSuspension("Yield expression not allowed in formal parameter");
  bool delegates = !token().followsNewline && eat(TokenKind::Star);
  bool hasOperand = !token().followsNewline;
  for (TokenKind closer : {TokenKind::RightParen, TokenKind::RightBracket, TokenKind::RightBrace,
                           TokenKind::Comma, TokenKind::Semicolon, TokenKind::Colon, TokenKind::In})
    hasOperand &= before(closer);
  Node *operand = delegates || hasOperand ? parseAssignment(allowIn)
                                          : make<Literal>(position, Literal::Type::Undefined);
  return make<Yield>(position, operand, delegates);
}

Node *Parser::parseConditional(AllowIn allowIn) {
  Node *test = parseBinary(1, allowIn);
  uint32_t position = token().start;
  if (!eat(TokenKind::Question))
    return test;
  Node *consequent = parseAssignment();
  expect(TokenKind::Colon);
  return make<Conditional>(position, test, consequent, parseAssignment(allowIn));
}

Node *Parser::parseBinary(int minPrecedence, AllowIn allowIn) {
  Node *left = nullptr;
  if (at(TokenKind::PrivateName)) {
    if (minPrecedence > precedenceOf(TokenKind::In) || allowIn == AllowIn::No ||
        lexer.peek().kind != TokenKind::In)
      return unexpected();
    left = make<PrivateName>(token().start, token().name);
    advance();
  } else {
    left = parseUnary();
  }

  for (;;) {
    TokenKind op = token().kind;
    uint32_t position = token().start;
    int precedence = precedenceOf(op);
    if (precedence < minPrecedence || (op == TokenKind::In && allowIn == AllowIn::No))
      return left;
    if (isLogicalOperator(op)) {
      left = finishLogical(left, allowIn);
      continue;
    }
    if (op == TokenKind::Power && !left->isParenthesized &&
        (left->is<Unary>() || left->is<Await>()))
      return fail(position, "Unary operator used immediately before exponentiation expression. "
                            "Parenthesis must be used to disambiguate operator precedence");
    advance();
    Node *right = parseBinary(op == TokenKind::Power ? precedence : precedence + 1, allowIn);
    left = make<Binary>(position, op, left, right);
  }
}

Node *Parser::finishLogical(Node *first, AllowIn allowIn) {
  TokenKind op = token().kind;
  uint32_t position = token().start;
  bool coalesces = op == TokenKind::Coalesce;
  // `??` does not mix with `&&` or `||`.
  if (auto *other = first->tryAs<Logical>();
      other && !other->isParenthesized && (other->op == TokenKind::Coalesce) != coalesces)
    return unexpected();
  ListBuilder operands(*this);
  operands.add(first);
  while (eat(op))
    operands.add(parseBinary(precedenceOf(coalesces ? TokenKind::And : op) + 1, allowIn));
  return make<Logical>(position, op, operands.finish());
}

static bool isPrivateAccess(Node *node) {
  if (auto *optional = node->tryAs<OptionalChain>())
    node = optional->chain;
  return node->is<Member>() && node->as<Member>()->key->is<PrivateName>();
}

Node *Parser::parseUnary() {
  if (!hasStackRoom())
    return unexpected();
  TokenKind op = token().kind;
  uint32_t position = token().start;
  switch (op) {
  case TokenKind::Delete:
  case TokenKind::Void:
  case TokenKind::TypeOf:
  case TokenKind::Plus:
  case TokenKind::Minus:
  case TokenKind::BitNot:
  case TokenKind::Not: {
    advance();
    Node *operand = parseUnary();
    if (op == TokenKind::Delete && operand->is<Identifier>() && isStrict())
      return fail(operand->position, "Delete of an unqualified identifier in strict mode.");
    if (op == TokenKind::Delete && isPrivateAccess(operand))
      return fail(operand->position, "Private fields can not be deleted");
    return make<Unary>(position, op, operand);
  }
  case TokenKind::Increment:
  case TokenKind::Decrement: {
    advance();
    Node *target = parseUnary();
    checkSimpleTarget(target, "Invalid left-hand side expression in prefix operation", true);
    return make<Update>(position, op, true, target);
  }
  default:
    break;
  }
  if (state->allowsAwait && atWord(names.await))
    return parseAwait();

  Node *node = parseLeftHandSide();
  op = token().kind;
  if ((op != TokenKind::Increment && op != TokenKind::Decrement) || token().followsNewline)
    return node;
  checkSimpleTarget(node, "Invalid left-hand side expression in postfix operation", true);
  advance();
  return make<Update>(position, op, false, node);
}

Node *Parser::parseAwait() {
  uint32_t position = token().start;
  noteSuspension("Illegal await-expression in formal parameters of an async function");
  return make<Await>(position, parseUnary());
}

Node *Parser::parseLeftHandSide() { return parseSuffixes(parsePrimary(), /*allowsCalls=*/true); }

Node *Parser::parseSuffixes(Node *node, bool allowsCalls) {
  bool isOptionalChain = false;
  for (;;) {
    if (eat(TokenKind::Dot)) {
      node = parseMemberName(node, false);
    } else if (at(TokenKind::LeftParen) && allowsCalls) {
      node = parseCall(node, false);
    } else if (at(TokenKind::LeftBracket)) {
      node = parseIndex(node, false);
    } else if (token().isTemplate()) {
      node = isOptionalChain ? fail(token().start, "Invalid tagged template on optional chain")
                             : parseTemplate(node);
    } else if (at(TokenKind::QuestionDot)) {
      if (!allowsCalls)
        return fail(token().start, "Invalid optional chain from new expression");
      advance();
      isOptionalChain = true;
      node = at(TokenKind::LeftParen)     ? parseCall(node, true)
             : at(TokenKind::LeftBracket) ? parseIndex(node, true)
                                          : parseMemberName(node, true);
    } else {
      return isOptionalChain ? make<OptionalChain>(node->position, node) : node;
    }
  }
}

Node *Parser::parseMemberName(Node *object, bool isOptional) {
  uint32_t position = token().start;
  Node *key = nullptr;
  if (token().isIdentifierName())
    key = makeString(position, token().name);
  else if (at(TokenKind::PrivateName) && !object->is<Super>())
    key = make<PrivateName>(position, token().name);
  else
    return unexpected();
  advance();
  return make<Member>(position, object, key, isOptional);
}

Node *Parser::parseIndex(Node *object, bool isOptional) {
  uint32_t position = token().start;
  advance();
  Node *key = parseExpression();
  expect(TokenKind::RightBracket);
  return make<Member>(position, object, key, isOptional);
}

Node *Parser::parseCall(Node *callee, bool isOptional) {
  uint32_t position = previousIsIdentifier ? previousStart : token().start;
  auto *call = make<Call>(position, callee, parseArguments(), isOptional);
  if (!isOptional && callee->is<Identifier>() && callee->as<Identifier>()->name == names.eval) {
    Function *function = state->function;
    call->isDirectEval = function->mentionsArguments = function->mentionsSuper = true;
    call->permissions = state->granted;
    state->lastEval = previousEnd;
    if (!isStrict())
      function->bodyScope->isExtensible = true;
  }
  if (commonJsExports && !compilation.failure)
    commonJsExports->note(call);
  return call;
}

NodeList Parser::parseArguments() {
  advance();
  ListBuilder arguments(*this);
  while (before(TokenKind::RightParen)) {
    uint32_t position = token().start;
    arguments.add(eat(TokenKind::Ellipsis) ? make<Spread>(position, parseAssignment())
                                           : parseAssignment());
    if (!eat(TokenKind::Comma))
      break;
  }
  if (!eat(TokenKind::RightParen))
    fail(previousStart, "missing ) after argument list");
  return arguments.finish();
}

Node *Parser::parseNew() {
  uint32_t position = token().start;
  if (!hasStackRoom())
    return unexpected();
  advance();
  if (eat(TokenKind::Dot)) {
    expectWord(names.intern("target"));
    if ((state->granted & permissions::NewTarget) == 0)
      return fail(position, "new.target expression is not allowed here");
    return make<Implicit>(position, ImplicitKind::NewTarget);
  }
  newCalleePosition = token().start;
  Node *callee = parsePrimary();
  if (!callee->isParenthesized && callee->is<ImportCall>())
    return fail(callee->position, "Cannot use new with import");
  if (!callee->isParenthesized && callee->is<SuperCall>())
    return fail(callee->position, "'super' keyword unexpected here");
  callee = parseSuffixes(callee, /*allowsCalls=*/false);
  return make<New>(position, callee, at(TokenKind::LeftParen) ? parseArguments() : NodeList());
}

Node *Parser::parseSuper() {
  uint32_t position = token().start;
  advance();
  if (at(TokenKind::LeftParen) && (state->granted & permissions::SuperCall) != 0)
    return make<SuperCall>(position, parseArguments());
  if ((!at(TokenKind::Dot) && !at(TokenKind::LeftBracket)) ||
      (state->granted & permissions::SuperProperty) == 0)
    return fail(position, "'super' keyword unexpected here");
  state->function->mentionsSuper = true;
  return make<Super>(position);
}

Node *Parser::parseImportExpression() {
  uint32_t position = token().start;
  advance();
  if (eat(TokenKind::Dot)) {
    expectWord(names.intern("meta"));
    return isModule() ? make<ImportMeta>(position)
                      : fail(position, "Cannot use 'import.meta' outside a module");
  }
  if (!at(TokenKind::LeftParen))
    return isModule() ? unexpected()
                      : fail(position, "Cannot use import statement outside a module");
  advance();
  if (at(TokenKind::RightParen))
    return fail(position, "import() requires a specifier");
  Node *specifier = parseAssignment();
  Node *options = make<Literal>(position, Literal::Type::Undefined);
  if (eat(TokenKind::Comma) && before(TokenKind::RightParen)) {
    options = parseAssignment();
    eat(TokenKind::Comma);
  }
  expect(TokenKind::RightParen);
  return make<ImportCall>(position, specifier, options);
}

} // namespace kiln::syntax
