//===- Statements.cpp - Statements and variable declarations --------------===//

#include "frontend/parser/Parser.h"

#include <ranges>
#include <utility>

namespace kiln::syntax {

Node *Parser::parseStatement(Placement placement) {
  uint32_t position = token().start;
  if (!hasStackRoom())
    return unexpected();
  if (position != labeledPosition)
    pendingLabelCount = 0;
  switch (token().kind) {
  case TokenKind::Identifier:
    return parseWordStatement(placement);
  case TokenKind::LeftBrace:
    return parseBlock();
  case TokenKind::Semicolon:
    advance();
    return make<Empty>(position);
  case TokenKind::Debugger:
    advance();
    expectSemicolon();
    return make<Empty>(position);
  case TokenKind::Var:
    return parseDeclarationStatement(VariableKind::Var);
  case TokenKind::Const:
    return placement == Placement::List ? parseDeclarationStatement(VariableKind::Const)
                                        : unexpected();
  case TokenKind::Class:
    return placement == Placement::List ? parseClassDeclaration() : unexpected();
  case TokenKind::Function:
    if (placement == Placement::List)
      return parseFunctionDeclaration();
    if (isStrict())
      return fail(position,
                  "In strict mode code, functions can only be declared at top level or inside a "
                  "block.");
    if (placement == Placement::Nested)
      return fail(position, "In non-strict mode code, functions can only be declared at top level, "
                            "inside a block, or as the body of an if statement.");
    if (lexer.peek().kind == TokenKind::Star)
      return fail(position, "Generators can only be declared at the top level or inside a block.");
    return parseFunctionDeclaration();
  case TokenKind::If:
    return parseIf();
  case TokenKind::While:
    return parseWhile();
  case TokenKind::Do:
    return parseDoWhile();
  case TokenKind::For:
    return parseFor();
  case TokenKind::Switch:
    return parseSwitch();
  case TokenKind::Break:
  case TokenKind::Continue:
    return parseJump();
  case TokenKind::Return:
    return parseReturn();
  case TokenKind::Throw:
    return parseThrow();
  case TokenKind::Try:
    return parseTry();
  case TokenKind::With:
    return parseWith();
  default:
    return parseExpressionStatement(placement);
  }
}

/// A statement that starts with a word that is not always reserved.
Node *Parser::parseWordStatement(Placement placement) {
  uint32_t position = token().start;
  if (atWord(names.async)) {
    if (Token next = lexer.peek(); next.kind == TokenKind::Function && !next.followsNewline)
      return placement == Placement::List
                 ? parseFunctionDeclaration()
                 : fail(position,
                        "Async functions can only be declared at the top level or inside a block.");
  } else if (std::optional<VariableKind> kind = declarationAhead(/*inForHead=*/false)) {
    if (placement == Placement::List)
      return parseDeclarationStatement(*kind);
    if (Token next = lexer.peek(); !next.followsNewline || next.kind == TokenKind::LeftBracket)
      return fail(position, "Lexical declaration cannot appear in a single-statement context");
  }
  return parseExpressionStatement(placement);
}

Node *Parser::parseExpressionStatement(Placement placement) {
  uint32_t position = token().start;
  Node *expression = parseExpression();
  if (expression->is<Identifier>() && !expression->isParenthesized && eat(TokenKind::Colon))
    return parseLabeled(expression->as<Identifier>(), placement);
  expectSemicolon();
  return make<ExpressionStatement>(position, expression);
}

Node *Parser::parseLabeled(Identifier *label, Placement placement) {
  if (std::ranges::find(state->targets, label->name, &JumpTarget::label) != state->targets.end())
    return fail(label->position, "Label '{}' has already been declared", label->name->text);
  auto *statement = make<Labeled>(label->position);
  state->targets.push_back({label->name, statement});
  ++pendingLabelCount;
  labeledPosition = token().start;
  statement->body =
      parseStatement(placement == Placement::Nested ? Placement::Nested : Placement::LabelInList);
  state->targets.pop_back();
  return statement;
}

NodeList Parser::parseStatementList() {
  ListBuilder statements(*this);
  while (before(TokenKind::RightBrace) && !at(TokenKind::Case) && !at(TokenKind::Default))
    statements.add(parseStatement(Placement::List));
  return statements.finish();
}

Block *Parser::parseBlock() {
  uint32_t position = token().start;
  expect(TokenKind::LeftBrace);
  Scope *scope = pushScope(ScopeKind::Block);
  NodeList body = parseStatementList();
  popScope();
  expect(TokenKind::RightBrace);
  return make<Block>(position, scope, body);
}

/// Whether a declaration starts here. The words that start most can also be identifiers.
std::optional<VariableKind> Parser::declarationAhead(bool inForHead) {
  auto isNameOnSameLine = [](const Token &next) {
    return next.kind == TokenKind::Identifier && !next.followsNewline;
  };
  if (at(TokenKind::Var))
    return VariableKind::Var;
  if (at(TokenKind::Const))
    return VariableKind::Const;
  if (atWord(names.let)) {
    TokenKind next = lexer.peek().kind;
    if (next == TokenKind::Identifier || next == TokenKind::LeftBracket ||
        next == TokenKind::LeftBrace)
      return VariableKind::Let;
  } else if (atWord(names.usingWord)) {
    Token next = lexer.peek();
    if (isNameOnSameLine(next) &&
        (!inForHead || next.name != names.of || lexer.peek(2).kind == TokenKind::Assign))
      return VariableKind::Using;
  } else if (atWord(names.await) && state->allowsAwait) {
    Token next = lexer.peek();
    if (isNameOnSameLine(next) && next.name == names.usingWord && !next.hasEscape &&
        isNameOnSameLine(lexer.peek(2)))
      return VariableKind::AwaitUsing;
  }
  return std::nullopt;
}

Declaration *Parser::parseDeclaration(VariableKind kind, AllowIn allowIn) {
  uint32_t start = token().start;
  bool isUsing = kind == VariableKind::Using || kind == VariableKind::AwaitUsing;
  bool isGlobal = state->scope == program.topLevel->scope &&
                  (compilation.kind == SourceKind::Script || compilation.kind == SourceKind::Eval);
  if (isUsing && (isGlobal || state->scope->kind == ScopeKind::Switch))
    fail(start, "A using declaration is not allowed here");
  if (kind == VariableKind::AwaitUsing)
    noteSuspension("");
  advance();
  ListBuilder declarators(*this);
  do {
    uint32_t position = token().start;
    Node *target = isUsing ? parseIdentifier() : parseBindingTarget();
    declarePattern(target, kind);
    Node *value = eat(TokenKind::Assign) ? parseAssignment(allowIn) : nullptr;
    if (value)
      nameAfterTarget(value, target);
    declarators.add(make<Declarator>(position, target, value));
  } while (eat(TokenKind::Comma));
  return make<Declaration>(start, kind, declarators.finish());
}

void Parser::checkInitializers(Declaration *declaration) {
  VariableKind kind = declaration->variableKind;
  for (Node *node : declaration->declarators) {
    auto *declarator = node->as<Declarator>();
    if (!declarator->value && (declarator->target->isPattern() || kind >= VariableKind::Const))
      fail(node->position, "Missing initializer in {} declaration",
           declarator->target->isPattern() ? "destructuring"
           : kind == VariableKind::Const   ? "const"
                                           : "using");
  }
}

Node *Parser::parseDeclarationStatement(VariableKind kind) {
  Declaration *declaration = parseDeclaration(kind, AllowIn::Yes);
  checkInitializers(declaration);
  expectSemicolon();
  return declaration;
}

/// A keyword and the parenthesized expression after it.
Node *Parser::parseCondition() {
  advance();
  expect(TokenKind::LeftParen);
  Node *condition = parseExpression();
  expect(TokenKind::RightParen);
  return condition;
}

Node *Parser::parseIf() {
  Node *first = nullptr;
  for (Node **link = &first;;) {
    uint32_t position = token().start;
    Node *test = parseCondition();
    auto *statement = make<If>(position, test, parseIfBranch());
    *link = statement;
    link = &statement->alternate;
    if (!eat(TokenKind::Else))
      return first;
    if (!at(TokenKind::If)) {
      *link = parseIfBranch();
      return first;
    }
  }
}

/// Annex B allows a sloppy function here, as if in a block of its own.
Node *Parser::parseIfBranch() {
  if (!at(TokenKind::Function) || isStrict())
    return parseStatement(Placement::Nested);
  Scope *scope = pushScope(ScopeKind::Block);
  Node *declaration = parseStatement(Placement::LabelInList);
  popScope();
  return make<Block>(declaration->position, scope, listOf(declaration));
}

Node *Parser::parseLoopBody(Node *loop, size_t labelCount) {
  for (JumpTarget &target : std::span(state->targets).last(labelCount))
    target.loop = loop;
  state->targets.push_back({nullptr, loop, loop});
  Node *body = parseStatement(Placement::Nested);
  state->targets.pop_back();
  return body;
}

Node *Parser::parseWhile() {
  size_t labelCount = pendingLabelCount;
  auto *loop = make<Loop>(token().start);
  loop->test = parseCondition();
  loop->body = parseLoopBody(loop, labelCount);
  return loop;
}

Node *Parser::parseDoWhile() {
  auto *loop = make<Loop>(token().start);
  loop->testsLast = true;
  advance();
  loop->body = parseLoopBody(loop, pendingLabelCount);
  loop->test = at(TokenKind::While) ? parseCondition() : unexpected();
  eat(TokenKind::Semicolon);
  return loop;
}

Node *Parser::parseFor() {
  size_t labelCount = pendingLabelCount;
  uint32_t position = token().start;
  advance();
  bool awaits = state->allowsAwait && atWord(names.await);
  if (awaits)
    noteSuspension("");
  expect(TokenKind::LeftParen);
  Scope *scope = pushScope(ScopeKind::Block);

  CoverError outer = std::exchange(coverError, {});
  bool startsWithLet = atWord(names.let);
  bool startsWithAsync = atWord(names.async);
  Node *head = nullptr;
  if (std::optional<VariableKind> kind = declarationAhead(/*inForHead=*/true))
    head = parseDeclaration(*kind, AllowIn::No);
  else if (!at(TokenKind::Semicolon))
    head = parseAssignmentOrPattern(AllowIn::No);

  if (head && (atWord(names.of) || (at(TokenKind::In) && !awaits))) {
    coverError = outer;
    ForEach::Form form = at(TokenKind::In) ? ForEach::Form::In
                         : awaits          ? ForEach::Form::AwaitOf
                                           : ForEach::Form::Of;
    if (form != ForEach::Form::In && startsWithLet && !head->is<Declaration>())
      fail(head->position, "The left-hand side of a for-of loop may not start with 'let'.");
    if (form == ForEach::Form::Of && startsWithAsync && head->is<Identifier>())
      fail(head->position, "The left-hand side of a for-of loop may not be 'async'.");
    return finishForEach(make<ForEach>(position, form, scope, head), labelCount);
  }
  reportCoverError();
  coverError = outer;
  if (awaits)
    unexpected();

  auto *loop = make<Loop>(position, scope, head);
  if (head && head->is<Declaration>())
    checkInitializers(head->as<Declaration>());
  else if (head)
    loop->start = finishSequence(head, AllowIn::No);
  expect(TokenKind::Semicolon);
  if (!at(TokenKind::Semicolon))
    loop->test = parseExpression();
  expect(TokenKind::Semicolon);
  if (!at(TokenKind::RightParen))
    loop->update = parseExpression();
  expect(TokenKind::RightParen);
  loop->body = parseLoopBody(loop, labelCount);
  popScope();
  return loop;
}

Node *Parser::finishForEach(ForEach *loop, size_t labelCount) {
  bool isForIn = loop->form == ForEach::Form::In;
  const char *formName = isForIn ? "for-in" : "for-of";
  Node *head = loop->head;
  if (auto *declaration = head->tryAs<Declaration>()) {
    auto *declarator = declaration->declarators[0]->as<Declarator>();
    bool allowsValue = isForIn && !isStrict() && declaration->variableKind == VariableKind::Var &&
                       declarator->target->is<Identifier>();
    if (declaration->declarators.size() > 1)
      fail(head->position, "Invalid left-hand side in {} loop: Must have a single binding.",
           formName);
    if (declarator->value && !allowsValue)
      fail(head->position, "{} loop variable declaration may not have an initializer.", formName);
    if (isForIn && loop->scope->resourceCount != 0)
      fail(head->position, "Invalid 'using' in for-in loop");
  } else if (head->isPattern()) {
    checkPattern(head, /*isBinding=*/false);
  } else {
    checkSimpleTarget(head, "Invalid left-hand side in for-loop", /*allowsCall=*/true);
  }
  advance();
  loop->subject = isForIn ? parseExpression() : parseAssignment();
  loop->subjectScope = arena.make<Scope>(arena, ScopeKind::Block);
  for (Variable *variable : loop->scope->variables)
    loop->subjectScope->declare(arena, variable->name, VariableKind::Let, variable->position);
  expect(TokenKind::RightParen);
  loop->body = parseLoopBody(loop, labelCount);
  popScope();
  return loop;
}

Node *Parser::parseSwitch() {
  uint32_t position = token().start;
  auto *statement = make<Switch>(position, parseCondition());
  statement->scope = pushScope(ScopeKind::Switch);
  state->targets.push_back({nullptr, statement});
  expect(TokenKind::LeftBrace);
  ListBuilder cases(*this);
  for (bool hasDefault = false; before(TokenKind::RightBrace);) {
    uint32_t start = token().start;
    Node *test = nullptr;
    if (eat(TokenKind::Case))
      test = parseExpression();
    else if (!eat(TokenKind::Default))
      unexpected();
    else if (std::exchange(hasDefault, true))
      fail(start, "More than one default clause in switch statement");
    expect(TokenKind::Colon);
    cases.add(make<Case>(start, test, parseStatementList()));
  }
  expect(TokenKind::RightBrace);
  statement->cases = cases.finish();
  state->targets.pop_back();
  popScope();
  return statement;
}

Node *Parser::parseJump() {
  uint32_t position = token().start;
  bool isContinue = at(TokenKind::Continue);
  advance();
  Name *label =
      at(TokenKind::Identifier) && !token().followsNewline ? parseIdentifier()->name : nullptr;
  expectSemicolon();
  for (const JumpTarget &target : std::views::reverse(state->targets)) {
    if (target.label != label)
      continue;
    if (!isContinue || target.loop)
      return make<Jump>(position, isContinue ? target.loop : target.statement, isContinue);
    if (label)
      return fail(position,
                  "Illegal continue statement: '{}' does not denote an iteration statement",
                  label->text);
  }
  if (label)
    return fail(position, "Undefined label '{}'", label->text);
  return fail(position, isContinue
                            ? "Illegal continue statement: no surrounding iteration statement"
                            : "Illegal break statement");
}

Node *Parser::parseReturn() {
  uint32_t position = token().start;
  if (!state->allowsReturn)
    return fail(position, "Illegal return statement");
  advance();
  bool hasValue =
      before(TokenKind::Semicolon) && !at(TokenKind::RightBrace) && !token().followsNewline;
  Node *value = hasValue ? parseExpression() : nullptr;
  expectSemicolon();
  return make<Return>(position, value);
}

Node *Parser::parseThrow() {
  uint32_t position = token().start;
  advance();
  if (token().followsNewline)
    return fail(position, "Illegal newline after throw");
  Node *value = parseExpression();
  expectSemicolon();
  return make<Throw>(position, value);
}

Node *Parser::parseTry() {
  uint32_t position = token().start;
  advance();
  auto *statement = make<Try>(position, parseBlock());
  if (eat(TokenKind::Catch))
    parseCatch(statement);
  if (eat(TokenKind::Finally))
    statement->finalizer = parseBlock();
  else if (!statement->catchBody)
    fail(token().start, "Missing catch or finally after try");
  return statement;
}

void Parser::parseCatch(Try *statement) {
  Scope *scope = statement->catchScope = pushScope(ScopeKind::Block);
  if (eat(TokenKind::LeftParen)) {
    Node *target = statement->catchTarget = parseBindingTarget();
    declarePattern(target, target->isPattern() ? VariableKind::Let : VariableKind::CatchParameter);
    expect(TokenKind::RightParen);
  }
  Block *body = parseBlock();
  statement->catchBody = body;
  for (Variable *parameter : scope->variables)
    if (Variable *other = body->scope->find(parameter->name))
      failRedeclared(other->name, other->position);
  popScope();
}

Node *Parser::parseWith() {
  uint32_t position = token().start;
  if (isStrict())
    return fail(position, "Strict mode code may not include a with statement");
  Node *object = parseCondition();
  Scope *scope = pushScope(ScopeKind::With);
  Node *body = parseStatement(Placement::Nested);
  popScope();
  return make<With>(position, object, scope, body);
}

} // namespace kiln::syntax
